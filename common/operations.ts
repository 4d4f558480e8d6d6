/** What the operator sees and does through the server. Times are milliseconds since 1970. */
import type { UrlStatus } from './reports.js';

export interface UrlFilter {
  /** `kept`: stored, though the last visit gave no page. */
  status?: UrlStatus | 'kept';
  host?: string;
  /** The kind of a failure, such as `HTTP 503`. */
  failure?: string;
}

export interface ListedUrl {
  url: string;
  status: UrlStatus;
  detail?: string;
  /** The page or sitemap that led to it. */
  from?: string;
}

export interface BrokenLink {
  url: string;
  problem: string;
  /** The pages that have the link, with its text there. */
  pages: { url: string; text: string }[];
}

export interface RoundReport {
  isRefresh: boolean;
  startedAt: number;
  endedAt: number;
  pages: number;
  added: number;
  requests: number;
  isStopped: boolean;
}

/** Something that waits for the operator. */
export interface Alert {
  kind: 'held-back' | 'login' | 'disk' | 'failure' | 'seed' | 'limit' | 'settings' | 'restart';
  title: string;
  message: string;
  /** The pages concerned: all by their filter, and the first few. */
  pages?: { filter: UrlFilter; examples: string[] };
  /** What may mend it. */
  actions: ('continue' | 'refresh' | 'confirm-removals')[];
}

export interface Overview {
  alerts: Alert[];
  /** False for a data folder under a plain `serve`. */
  canCrawl: boolean;
  isPaused: boolean;
  /** Orders that no crawler has taken yet. */
  waitingOrders: number;
  lastRound: RoundReport | null;
  nextRoundAt: number | null;
  sites: string[];
  /** As `remove` takes them. */
  removed: string[];
}

/** A query and a page that answers it. */
export interface QueryPage {
  query: string;
  url: string;
}

/** What was entered through the server. It is kept apart from the settings file, and adds to it. */
export interface Edits {
  pins: QueryPage[];
  synonyms: string[][];
  judged: QueryPage[];
}

/** Methods throw InputError for a wrong argument, and BusyError for what cannot be done here or now. */
export interface Operations {
  overview(): Promise<Overview>;
  /** In the order of their addresses. */
  urls(filter: UrlFilter): Promise<ListedUrl[]>;
  brokenLinks(): Promise<BrokenLink[]>;
  addSite(url: string): Promise<void>;
  setPaused(isPaused: boolean): Promise<void>;
  /** Without a URL, everything. */
  refresh(url?: string): Promise<void>;
  /** Carries the crawl on, and tries again what has failed. */
  carryOn(): Promise<void>;
  confirmRemovals(): Promise<void>;
  /** `isPurged`: searches no longer find the pages. Otherwise the indexer is still at it. */
  remove(target: string): Promise<{ removed: number; isPurged: boolean }>;
  restore(target: string): Promise<void>;
  edits(): Promise<{ own: Edits; inFile: Omit<Edits, 'judged'> }>;
  edit<List extends keyof Edits>(list: List, entry: Edits[List][number], isRemoval: boolean): Promise<void>;
}

export interface QueryCount {
  query: string;
  searches: number;
  /** Those that found nothing. */
  empty: number;
  /** Those that showed results on the search page, where opening one is seen. */
  shown: number;
  opened: number;
}

export interface QueryReport {
  /** How long counts are kept. */
  days: number;
  searches: number;
  common: QueryCount[];
  empty: QueryCount[];
  unopened: QueryCount[];
}

/** Counts of queries, with nothing of who asked. */
export interface Analytics {
  /** It returns at once, and never fails. */
  count(query: string, counts: Partial<Omit<QueryCount, 'query'>>): void;
  report(): Promise<QueryReport>;
}
