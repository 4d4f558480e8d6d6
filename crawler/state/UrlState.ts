import type { UrlStatus } from '../../common/index.js';

/** What the crawler keeps about one version of a page. */
export interface PageFacts {
  /** Of its text. Pages with the same hash are copies. */
  hash: string;
  /** Of all that is indexed, links included. A fetch that gives the same one writes no record. */
  digest: number;
  /** Of its title and text without what varies on a login or error page: addresses, tokens, and numbers in the text. */
  look: number;
  /** Among copies, the lowest is stored; see `preferenceFor`. */
  preference: number;
  fetchedAt: number;
  etag?: string;
  lastModified?: string;
  /** Its X-Robots-Tag headers, which can change while it does not. */
  robotsTags?: string;
  /** With `textLength` and `hasPasswordField`, enough to see that a login form has taken the page's place. */
  titleChecksum: number;
  textLength: number;
  hasPasswordField?: boolean;
}

export interface StoredPage extends PageFacts {
  sequence: number;
}

/** How a page relates to the pages that led to it; see TrapDetector. */
export interface Lineage {
  hash: string;
  selfCopies?: number;
  barrenRun?: number;
  family?: number;
  /** How many URLs had given its content, if its parent has that content too. */
  copies?: number;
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
  readonly page?: StoredPage;
  /** The key of the URL that it redirects to or is a copy of. */
  readonly target?: string;
  /** The hash of the content that it is a copy of. */
  readonly copyOf?: string;
  readonly lineage?: Lineage;
  /** The log's current page, alias or deletion record for it. */
  readonly entrySequence?: number;
  readonly outcomeSequence?: number;
}

const PARKED: ReadonlySet<UrlStatus> = new Set(['out-of-scope', 'too-deep', 'nofollow', 'trap', 'removed']);

/** A parked URL was never let in. It is judged again when it is found again, or when the plan changes. */
export function isParked(status: UrlStatus): boolean {
  return PARKED.has(status);
}

const SITEMAP_PREFIX = 'sitemap:';

/** A sitemap has a state of its own, since its address may be linked as a page too. */
export const sitemapKey = (key: string): string => SITEMAP_PREFIX + key;

export const isSitemapKey = (key: string): boolean => key.startsWith(SITEMAP_PREFIX);

/** The URL key within the key of a state. */
export const urlKeyOf = (key: string): string => (isSitemapKey(key) ? key.slice(SITEMAP_PREFIX.length) : key);
