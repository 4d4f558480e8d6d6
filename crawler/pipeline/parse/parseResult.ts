import type { Mirror } from '../../../common/index.js';
import type { Verdict } from '../../frontier/scope/ScopeRules.js';
import type { PageVersion } from '../record/Deduplicator.js';

export interface ParseLimits {
  pageBytes: number;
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
  /** For a page that declares none. */
  defaultEncoding?: string;
  robotsTags: string[];
  etag?: string;
  lastModified?: string;
  fetchedAt: number;
  /** Set for a page fetched with a login. */
  secrets?: string[];
  expects: 'page' | 'sitemap' | 'either';
  limits: ParseLimits;
}

export interface PageResult {
  kind: 'page';
  version: PageVersion;
  /** Set when the page must not be stored. Its links count all the same. */
  objection?: Verdict;
  shape: string;
  links: string[];
  unfollowed: string[];
  hasMoreLinks: boolean;
  /** Where a meta refresh leads. */
  redirect?: string;
}

export interface SitemapResult {
  kind: 'sitemap';
  pages: string[];
  sitemaps: string[];
}

export interface Rejection {
  kind: 'rejection';
  verdict: Verdict;
}

export type ParseResult = PageResult | SitemapResult | Rejection;

/** Stands in a digest for HTML that is just the job's body, which need not be sent back from the thread. */
export const SAME_AS_BODY: Uint8Array = new Uint8Array(0);

export const rejection = (status: Verdict['status'], detail: string): Rejection => ({
  kind: 'rejection',
  verdict: { status, detail },
});
