import type { UrlStatus } from '../../common/index.js';
import type { Freshness } from './Freshness.js';

/** Why a URL did not become a page. */
export interface Verdict {
  status: UrlStatus;
  detail: string;
}

/** The owner's word on a page. Where it is undefined, the page's robots tags decide. */
export interface RobotsOverrides {
  index?: boolean;
  follow?: boolean;
}

/** What the crawler keeps about one version of a page. */
export interface PageFacts {
  /** Of its text. Pages with the same hash are copies. */
  hash: string;
  /** That of its extractor, unless it is HTML. */
  type?: string;
  /** Of all that is indexed, links included. A fetch that gives the same one writes no record. */
  digest: number;
  /** Among copies, the lowest is stored; see `preferenceFor`. */
  preference: number;
  fetchedAt: number;
  etag?: string;
  lastModified?: string;
  /** Its X-Robots-Tag headers, which can change while it does not. */
  robotsTags?: string;
  /** It gives a date itself, or has been stored with its feed's. */
  isDated?: boolean;
  /** For finding it again after it has moved. */
  titleChecksum: number;
  /** It shows a sign-in form. This and the next two are the signs of a sign-in page. */
  hasPasswordField?: boolean;
  /** Its title, or a notice in it, tells the reader to sign in. */
  saysSignIn?: boolean;
  /** It has no prose to speak of. */
  isBrief?: boolean;
  /** It has a password field that is out of the reader's way, as in its header. */
  hasHiddenPasswordField?: boolean;
  /** It has scripts, and next to no content of its own. */
  isHollow?: boolean;
  /** It is stored as its scripts left it. */
  isRendered?: boolean;
}

/** The highest bit of a `preference`: any public copy is better than any private one. */
export const PRIVATE_PREFERENCE = 16;

export const isPrivate = ({ preference }: PageFacts): boolean => preference >= PRIVATE_PREFERENCE;

/** No fetch gives the digest of a page that was made private afterwards, so the next one writes a record. */
export const asPrivate = (facts: PageFacts): PageFacts => ({
  ...facts,
  preference: facts.preference | PRIVATE_PREFERENCE,
  digest: -1,
});

export interface StoredPage extends PageFacts {
  sequence: number;
}

/** How a page relates to the pages that led to it; see TrapDetector. */
export interface Lineage {
  hash: string;
  selfCopies?: number;
  /** How many URLs had given its content, if its parent has that content too. */
  copies?: number;
}

/** Why a link may lead to nothing new; see FamilyLearner. */
export interface Doubt {
  /** The page that it was found on gave nothing new. `spent`: nor did that page's family. */
  source?: 'barren' | 'spent';
  /** The family of a link to another view of that page, and what the page is about. */
  view?: string;
  subject?: string;
}

/** What a page showed as a sample of its families. The hashes are those of its TextSketch. */
export interface Sample extends Pick<Doubt, 'view' | 'subject'> {
  shape: number;
  title: number;
  bareTitle: number;
  isBarren?: boolean;
}

export interface UrlState {
  readonly url: string;
  /** What last happened. A stored page stays stored through a failure, so this does not tell whether it is a page. */
  readonly status: UrlStatus;
  readonly detail?: string;
  /** Links from a seed. For a sitemap, the depth that its pages get. */
  readonly depth: number;
  readonly from?: string;
  /** Meta refreshes, or sitemap indexes, that led here in a row. */
  readonly hops?: number;
  readonly imported?: boolean;
  /** Its key in the frontier, while it is queued. */
  readonly queued?: string;
  /** The next fetch must not be conditional. */
  readonly needsBody?: boolean;
  /** Its depth has fallen since its links were given theirs. */
  readonly cameCloser?: boolean;
  /** Those under which it was last read. */
  readonly overrides?: RobotsOverrides;
  /** When a feed says that it was published. */
  readonly feedDate?: number;
  /** For a sitemap's state: a page has named it as its feed. */
  readonly isFeed?: boolean;
  readonly page?: StoredPage;
  /** The key of the URL that it redirects to or is a copy of. */
  readonly target?: string;
  /** The hash of the content that it is a copy of. */
  readonly copyOf?: string;
  readonly lineage?: Lineage;
  /** The least doubt about any link to it, until it is fetched. */
  readonly doubt?: Doubt;
  /** It has been sent to the end of the queue, for its family. */
  readonly isPutLast?: boolean;
  readonly sample?: Sample;
  readonly freshness?: Freshness;
  /** The log's current page, alias or deletion record for it. */
  readonly entrySequence?: number;
  readonly outcomeSequence?: number;
}

const BLANK_STATE: Record<keyof UrlState, undefined> = {
  url: undefined,
  status: undefined,
  detail: undefined,
  depth: undefined,
  from: undefined,
  hops: undefined,
  imported: undefined,
  queued: undefined,
  needsBody: undefined,
  cameCloser: undefined,
  overrides: undefined,
  feedDate: undefined,
  isFeed: undefined,
  page: undefined,
  target: undefined,
  copyOf: undefined,
  lineage: undefined,
  doubt: undefined,
  isPutLast: undefined,
  sample: undefined,
  freshness: undefined,
  entrySequence: undefined,
  outcomeSequence: undefined,
};

/** A copy with changes. All such copies have one shape, where a spread makes many and slows down all that reads them. */
export function changed<Changes extends Partial<UrlState>>(state: UrlState, changes: Changes): UrlState & Changes {
  return Object.assign<object, UrlState, Changes>({ ...BLANK_STATE }, state, changes);
}

/** Begins the detail of a URL that failed without even being asked for. */
export const HOST_IS_DOWN = 'host is down';

export const SIGN_IN_FORM: Verdict = { status: 'out-of-scope', detail: "it is the site's sign-in page" };

const PARKED: ReadonlySet<UrlStatus> = new Set(['out-of-scope', 'too-deep', 'nofollow', 'trap', 'removed']);

/** A parked URL was never let in. It is judged again when it is found again, or when the plan changes. */
export function isParked(status: UrlStatus): boolean {
  return PARKED.has(status);
}

const OTHER_THAN_PAGE: ReadonlySet<UrlStatus> = new Set([
  'gone',
  'not-html',
  'unreadable',
  'encrypted',
  'refused',
  'sitemap',
]);

/** The URL has answered for itself, with something that is neither a page nor a stand-in for one. */
export const isOtherThanPage = (status: UrlStatus): boolean => OTHER_THAN_PAGE.has(status);

const SITEMAP_PREFIX = 'sitemap:';

/** A sitemap has a state of its own, since its address may be linked as a page too. */
export const sitemapKey = (key: string): string => SITEMAP_PREFIX + key;

export const isSitemapKey = (key: string): boolean => key.startsWith(SITEMAP_PREFIX);

/** The URL key within the key of a state. */
export const urlKeyOf = (key: string): string => (isSitemapKey(key) ? key.slice(SITEMAP_PREFIX.length) : key);
