/** Why a URL is, or is not, a stored page. */
export type UrlStatus =
  | 'queued'
  | 'stored'
  | 'duplicate'
  | 'redirect'
  | 'sitemap'
  | 'out-of-scope'
  | 'too-deep'
  | 'nofollow'
  | 'trap'
  | 'blocked'
  | 'noindex'
  | 'not-html'
  | 'unreadable'
  | 'encrypted'
  | 'needs-javascript'
  | 'refused'
  | 'gone'
  | 'failed'
  | 'removed';

export type StatusCounts = Partial<Record<UrlStatus, number>>;

export interface CrawlProgress {
  /** In the store. */
  pages: number;
  queued: number;
  /** Hosts with a page or a queued URL. */
  hosts: number;
  /** The rest is for the current or last run. */
  requests: number;
  errors: number;
  bytes: number;
  pagesPerSecond: number;
  latencyMs: number;
  memoryBytes: number;
}

export interface HostStatus {
  host: string;
  pages: number;
  queued: number;
  statuses: StatusCounts;
}

/** What a crawler last said of itself. Times are milliseconds since 1970. */
export interface CrawlStatus {
  running: boolean;
  updatedAt: number;
  progress: CrawlProgress;
  /** URLs by what last happened to them. */
  statuses: StatusCounts;
  /** Failed URLs by the kind of their failure, such as `HTTP 503`. */
  failures: Record<string, number>;
  /** The 1,000 hosts with the most pages. */
  hosts: HostStatus[];
  /** Pages in the store during the current or last run, at up to 240 even steps. */
  history: { at: number; pages: number }[];
}

/** What became of a URL. */
export interface UrlStory {
  url: string;
  status: UrlStatus | 'indexed' | 'unknown';
  /** Plain sentences, in order. They quote crawled text. */
  story: string[];
}

export interface IndexStatus {
  pages: number;
  bytes: number;
  segments: number;
  updatedAt: number;
  /** Records of the page log that the index has not read. */
  lag: number;
  /** The link pass has seen every page. */
  isFinished: boolean;
  /** The highest sum of PageRank first. PageRank has a mean of 1 for each page. */
  hosts: { host: string; pages: number; pageRank: number }[];
  topPages: { url: string; title: string; pageRank: number }[];
}

/** A process that works on a cluster. */
export interface WorkerStatus {
  role: 'crawler' | 'indexer' | 'server';
  machine: string;
  pid: number;
  startedAt: number;
}

export interface ClusterStatus {
  workers: WorkerStatus[];
  /** The messages that wait in each queue. Those in `dead` were refused, and wait for the operator. */
  queues: Record<string, number>;
  /** Hosts that a crawler holds, and hosts that wait for one. */
  hosts: { leased: number; waiting: number } | null;
  /** A line for each service that cannot be reached. What it would have told is missing from the status. */
  problems: string[];
}

export interface Status {
  /** The figures are for the crawl of Dowser's own manual. */
  isManual: boolean;
  /** The size of the page log, or of a cluster's tables. */
  storeBytes: number;
  crawl: CrawlStatus | null;
  index: IndexStatus | null;
  /** Only on a cluster. */
  cluster?: ClusterStatus;
}

/** What the operator may ask, also during a crawl. The answers include private pages. */
export interface OperatorReports {
  status(): Promise<Status>;
  /** Throws InputError for what is not a URL. */
  why(url: string): Promise<UrlStory>;
}
