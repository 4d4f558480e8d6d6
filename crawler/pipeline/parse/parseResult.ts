import type { Mirror, PageEntry, TypeGroup } from '../../../common/index.js';
import type { TextSketch } from '../../frontier/families/TextSketch.js';
import type { PageFacts, RobotsOverrides, Verdict } from '../../state/UrlState.js';
import type { NumberedLinks } from './LinkDictionary.js';

export interface ParseLimits {
  pageBytes: number;
  /** For the other types than HTML. */
  documentBytes: number;
  types: readonly TypeGroup[];
  sitemapBytes: number;
  sitemapUrls: number;
}

/** A response, as it is handed to a parser thread. */
export interface ParseJob {
  url: string;
  mirror?: Mirror;
  body: Uint8Array;
  contentEncoding: string;
  contentType?: string;
  /** From its Content-Disposition. */
  fileName?: string;
  /** For a page that declares none. */
  defaultEncoding?: string;
  robotsTags: string[];
  overrides?: RobotsOverrides;
  etag?: string;
  lastModified?: string;
  fetchedAt: number;
  /** Set for a page fetched with a login. */
  secrets?: string[];
  expects: 'page' | 'sitemap' | 'either';
  limits: ParseLimits;
}

/** A page as it is stored: what the crawler keeps of it, and what goes to the page topic. */
export interface PageVersion {
  facts: PageFacts;
  entry: Pick<PageEntry, 'header' | 'parsed' | 'raw'>;
}

export interface PageResult {
  kind: 'page';
  version: PageVersion;
  /** Set when the page must not be stored. Its links count all the same. */
  objection?: Verdict;
  sketch: TextSketch;
  canonical?: string;
  links: string[];
  /** Stands for `links` on the way from a thread. */
  numberedLinks?: NumberedLinks;
  /** On a page fetched with a login, the links whose words say that they sign out or change something. */
  actions?: string[];
  unfollowed: string[];
  feeds?: string[];
  hasMoreLinks: boolean;
  /** Where a meta refresh leads. */
  redirect?: string;
}

export interface SitemapResult {
  kind: 'sitemap';
  pages: string[];
  sitemaps: string[];
  /** It is past the limit on URLs, and the later ones are left out. */
  hasMore: boolean;
  /** When each page last changed, where it says so. */
  changedAt?: (number | undefined)[];
  /** Set for a feed: the date of each page, where it has one. */
  feedDates?: (number | undefined)[];
}

export interface Rejection {
  kind: 'rejection';
  verdict: Verdict;
  /** The site asks for a login, or refuses the page. `block`: it refuses its robots.txt too. */
  denial?: 'login' | 'refusal' | 'block';
}

export type ParseResult = PageResult | SitemapResult | Rejection;

/** Stands in a result for HTML that is just the job's body, which need not be sent back from the thread. */
export const SAME_AS_BODY: Uint8Array = new Uint8Array(0);

export const rejection = (status: Verdict['status'], detail: string): Rejection => ({
  kind: 'rejection',
  verdict: { status, detail },
});
