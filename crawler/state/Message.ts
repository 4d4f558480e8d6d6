import type { Doubt, Verdict } from './UrlState.js';

/** How a URL was found. */
export interface Sighting {
  depth: number;
  from?: string;
  /** Why this link is not followed. Another link to the same URL may be. */
  withheld?: Verdict;
  doubt?: Doubt;
  hops?: number;
  lateness?: number;
  feedDate?: number;
  /** When a sitemap or feed says that it last changed. */
  changedAt?: number;
  /** It is a feed or, with `changedAt`, was found in one. */
  isFeed?: boolean;
}

/** What one crawler asks of the one that holds a host. Doing it twice does no harm. */
export type Message =
  | { kind: 'link' | 'sitemap'; url: string; sighting: Sighting }
  /** A visit was redirected through the host, or to it. The pipeline makes and reads the findings. */
  | { kind: 'findings'; findings: object[] }
  /** The host has asked not to be disturbed before this time. */
  | { kind: 'pause'; notBefore: number }
  /** A page on another host has this page's content. */
  | { kind: 'rival'; key: string };
