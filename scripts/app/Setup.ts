import type { Cluster, ContentSelectors, FolderPart, OperatorReports } from '../../common/index.js';
import type { CrawlBackend, PublishedStatus, StoreCheck } from '../../crawler/index.js';
import type { FollowOptions, IndexReport, PageListing, UpdateOptions, VectorStore } from '../../indexer/index.js';
import type { PageSource, Searcher } from '../../interface/index.js';
import type { SearchService, SearchSettings } from '../../ranker/index.js';
import type { NoteStore } from './notes/NoteStore.js';

export interface OpenIndexer {
  update(options?: UpdateOptions): Promise<IndexReport>;
  follow(options: FollowOptions): Promise<IndexReport | undefined>;
  close(): Promise<void>;
}

export interface VectorParts {
  pages: PageListing;
  store: VectorStore;
  /** Throws BusyError if it admits one writer, and has one. */
  lock: () => Promise<{ close(): Promise<void> } | undefined>;
  /** Whether that writer has seen the pages as they were at this stamp. */
  hasCaughtUp(stamp: string): boolean;
}

export interface ChangeOptions {
  signal?: AbortSignal;
  /** The work is how a lost state store comes to know the stored pages again. */
  isImport?: boolean;
}

export type IndexerSettings = ContentSelectors & { threads: number };

export type OpenSearcher = Searcher & { close(): Promise<void> | void };

/** What a data folder that was in use no longer has. */
export interface Loss {
  parts: FolderPart[];
  /** The stored pages cannot be read. */
  hidesPages: boolean;
  /** Names the parts and the remedy. */
  message: string;
}

/** Where a search engine keeps its data: a data folder or a cluster. */
export interface Setup {
  /** For messages, such as `./data`. */
  readonly label: string;
  /** For the few things that only a cluster has, such as dead letters. */
  readonly cluster?: Cluster;
  readonly holdsManual: boolean;
  readonly reports: OperatorReports;
  readonly pages: PageSource;
  readonly notes: NoteStore;
  /** The one to read: the manual's, until the user has a crawl of their own. */
  current(): Setup;
  /** Where the manual is crawled into. A cluster has no such place. */
  manual(): Setup | undefined;
  hasCrawl(): Promise<boolean>;
  /** A cluster tells of its own losses when it is changed. */
  loss(): Loss | undefined;
  /** What the crawlers last said. It does not wait for a service that is down. */
  readCrawl(): Promise<PublishedStatus | undefined>;
  backend(signal?: AbortSignal): Promise<CrawlBackend>;
  /** For work that changes the crawl. When it resolves, the page store has what the work did. */
  change<Result>(work: (backend: CrawlBackend) => Promise<Result>, options?: ChangeOptions): Promise<Result>;
  /** Throws BusyError if it admits one indexer, and has one. */
  openIndexer(settings: IndexerSettings): Promise<OpenIndexer>;
  /** If an earlier release made the index and it must be built anew: the selectors that it was built with. */
  outdatedIndex(): Promise<ContentSelectors | undefined>;
  /** Resolves when searches no longer find the pages that were just removed. */
  purgeIndex(openIndexer: () => Promise<OpenIndexer>): Promise<void>;
  vectors(): Promise<VectorParts>;
  openSearch(settings: SearchSettings): Promise<SearchService>;
  openServerSearch(settings: SearchSettings, threads: number): Promise<OpenSearcher>;
  check(): Promise<{ store: StoreCheck; indexProblems: string[] }>;
  /** Lists this process in `status` until the set-up is closed. */
  announce(role: 'crawler' | 'indexer' | 'server'): void;
  close(): Promise<void>;
}
