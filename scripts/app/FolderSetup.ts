import { setTimeout as sleep } from 'node:timers/promises';
import {
  BusyError,
  type ContentSelectors,
  type DataFolder,
  DiskFileSystem,
  LogPageStore,
  type OperatorReports,
  PageLogReader,
} from '../../common/index.js';
import type { CrawlBackend, PublishedStatus } from '../../crawler/index.js';
import type { SearchService, SearchSettings, SearchThreads } from '../../ranker/index.js';
import { findLoss } from './findLoss.js';
import { FolderPages } from './FolderPages.js';
import { crawler, indexer, ranker } from './layers.js';
import { FolderNotes } from './notes/FolderNotes.js';
import type { IndexerSettings, Loss, OpenIndexer, Setup, VectorParts } from './Setup.js';
import { purgeVectors } from './Embedding.js';

const POLL_MS = 200;

/** The embedded set-up: everything in one data folder. */
export class FolderSetup implements Setup {
  readonly label: string;
  readonly holdsManual: boolean;
  readonly reports: OperatorReports;
  readonly pages: FolderPages;
  readonly notes: FolderNotes;

  constructor(
    private readonly data: DataFolder,
    private readonly notify?: (notice: string) => void,
  ) {
    this.label = data.root;
    this.holdsManual = data.holdsManual;
    const reports = async (): Promise<OperatorReports> => new (await import('./FolderReports.js')).FolderReports(data);
    this.reports = { status: async () => (await reports()).status(), why: async (url) => (await reports()).why(url) };
    this.pages = new FolderPages(data);
    this.notes = new FolderNotes(data);
  }

  current(): Setup {
    return this.data.current() === this.data ? this : this.manual();
  }

  manual(): Setup {
    return new FolderSetup(this.data.manual(), this.notify);
  }

  hasCrawl(): Promise<boolean> {
    return Promise.resolve(this.data.hasCrawl());
  }

  loss(): Loss | undefined {
    return findLoss(this.data);
  }

  async readCrawl(): Promise<PublishedStatus | undefined> {
    return (await this.backend()).readStatus();
  }

  async backend(): Promise<CrawlBackend> {
    return new (await crawler()).FolderBackend(this.data);
  }

  async change<Result>(work: (backend: CrawlBackend) => Promise<Result>): Promise<Result> {
    const result = await work(await this.backend());
    await new LogPageStore(this.data).prepareLookups();
    return result;
  }

  async openIndexer(settings: IndexerSettings): Promise<OpenIndexer> {
    const { Indexer, lockIndex } = await indexer();
    const own = new Indexer(this.data, settings);
    const lock = await lockIndex(this.data);
    return {
      update: (options) => own.update(options),
      follow: (options) => own.follow(options),
      close: () => lock.close(),
    };
  }

  async outdatedIndex(): Promise<ContentSelectors | undefined> {
    return (await indexer()).outdatedIndex(this.data);
  }

  async vectors(): Promise<VectorParts> {
    const { FolderPageListing, FolderVectorStore, lockVectors } = await indexer();
    const store = new FolderVectorStore(this.data);
    return {
      pages: new FolderPageListing(this.data),
      store,
      lock: () => lockVectors(this.data),
      hasCaughtUp: (stamp) => Number(store.publishedStamp()) >= Number(stamp),
    };
  }

  /** This process indexes, or waits for the one that does. */
  async purgeIndex(openIndexer: () => Promise<OpenIndexer>): Promise<void> {
    await purgeVectors(await this.vectors());
    const { readIndexFacts } = await indexer();
    const removedAt = new PageLogReader(this.data).position()?.lastSequence ?? 0;
    for (let hasWaited = false; ; hasWaited = true) {
      const own = await openIndexer().catch((error: Error) =>
        error instanceof BusyError ? undefined : Promise.reject(error),
      );
      try {
        const facts = readIndexFacts(this.data, 0);
        if (own) return void (facts && (await own.update({ purge: true })));
        if (facts?.isFinished && facts.sequence >= removedAt) return;
      } finally {
        await own?.close();
      }
      if (!hasWaited) this.notify?.('Waiting for the running indexer...');
      await sleep(POLL_MS);
    }
  }

  async openSearch(settings: SearchSettings): Promise<SearchService> {
    return (await ranker()).SearchService.over(this.data, settings, { notify: this.notify });
  }

  /** Other threads cannot see a folder in memory. */
  async openServerSearch(settings: SearchSettings, threads: number): Promise<SearchThreads | SearchService> {
    const { root, fileSystem } = this.data;
    return fileSystem instanceof DiskFileSystem
      ? new (await ranker()).SearchThreads(root, settings, threads)
      : this.openSearch(settings);
  }

  async check(): ReturnType<Setup['check']> {
    const loss = this.loss();
    const store = await (await crawler()).checkStore(this.data);
    if (loss) store.problems.unshift(loss.message);
    const { checkIndex, checkVectors } = await indexer();
    return { store, indexProblems: [...checkIndex(this.data), ...checkVectors(this.data)] };
  }

  announce(): void {}

  close(): Promise<void> {
    return Promise.resolve();
  }
}
