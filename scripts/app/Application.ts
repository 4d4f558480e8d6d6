import {
  asDiskError,
  BusyError,
  Cluster,
  type ContentSelectors,
  DamagedDataError,
  DataFolder,
  errorMessage,
  generalSettings,
  InputError,
  MemoryFileSystem,
  readClusterSettings,
  type SettingSources,
  threadSettings,
} from '../../common/index.js';
import type { IndexReport, UpdateOptions } from '../../indexer/index.js';
import type { Searcher } from '../../interface/index.js';
import type { SearchService } from '../../ranker/index.js';
import { ClusterSetup } from './ClusterSetup.js';
import { CrawlController } from './CrawlController.js';
import { FolderSetup } from './FolderSetup.js';
import { readSearchSettings, readSelectors } from './ownerChoices.js';
import type { OpenIndexer, OpenSearcher, Setup } from './Setup.js';

export interface ApplicationOptions {
  /** Keep everything in memory, and write no file. */
  memory?: boolean;
  notify?: (notice: string) => void;
  /** Wraps every indexer that is opened, to show its progress. */
  watchIndexer?: (indexer: OpenIndexer) => OpenIndexer;
}

/** The wiring. Commands, library and server get their parts here, and leave it to this class to close them. */
export class Application {
  /** The folder that the settings name. With a cluster, only `migrate` reads it. */
  readonly data: DataFolder;
  readonly setup: Setup;
  readonly crawls = new CrawlController((setup) => this.openIndexer(setup));
  private readonly searchers: OpenSearcher[] = [];
  private upgrade?: { done: Promise<void>; stop: AbortController };

  /** It checks the settings that choose the set-up, and connects to nothing yet. */
  constructor(
    readonly settings: SettingSources,
    private readonly options: ApplicationOptions = {},
  ) {
    const { memory, notify } = options;
    const cluster = readClusterSettings(settings);
    if (cluster && memory) throw new InputError('--memory does not go with a cluster. Leave out one of the two.');
    this.data = new DataFolder(settings.read(generalSettings).data, memory ? new MemoryFileSystem() : undefined);
    this.setup = cluster ? new ClusterSetup(new Cluster(cluster), notify) : new FolderSetup(this.data, notify);
  }

  /** Throws BusyError if another indexer has a folder's lock. */
  async openIndexer(setup = this.setup, selectors?: ContentSelectors): Promise<OpenIndexer> {
    const { threads } = this.settings.read(threadSettings);
    const indexer = await setup.openIndexer({ ...(selectors ?? readSelectors(this.settings)), threads });
    return this.options.watchIndexer?.(indexer) ?? indexer;
  }

  async index(options: UpdateOptions, setup = this.setup): Promise<IndexReport> {
    const loss = setup.loss();
    if (loss?.hidesPages) throw new DamagedDataError(loss.message);
    const indexer = await this.openIndexer(setup);
    return indexer.update(options).finally(() => indexer.close());
  }

  /** Searches in this thread. An outdated index is rebuilt first. */
  async openSearch(): Promise<SearchService> {
    const settings = readSearchSettings(this.settings);
    await this.upgradeIndex();
    return this.keep(await this.setup.openSearch(settings));
  }

  /** Searches in worker threads where it can. It leaves an outdated index as it is, so that a server starts at once. */
  async openServerSearch(): Promise<Searcher> {
    const { threads } = this.settings.read(threadSettings);
    return this.keep(await this.setup.openServerSearch(readSearchSettings(this.settings), threads));
  }

  /** Builds the index anew if an earlier release made it in another format. The old one serves meanwhile, and if that fails. */
  upgradeIndex(): Promise<void> {
    if (!this.upgrade) {
      const stop = new AbortController();
      this.upgrade = { stop, done: this.rebuildIfOutdated(stop.signal).finally(() => (this.upgrade = undefined)) };
    }
    return this.upgrade.done;
  }

  /** Stops what is running, with everything so far kept. */
  async close(): Promise<void> {
    const { upgrade } = this;
    upgrade?.stop.abort();
    const closing = this.searchers.splice(0).map(async (searcher) => searcher.close());
    await Promise.allSettled([...closing, this.crawls.stop(), upgrade?.done]);
    await this.setup.close();
  }

  private async rebuildIfOutdated(signal: AbortSignal): Promise<void> {
    const { notify } = this.options;
    try {
      const setup = this.setup.current();
      // An index that cannot be read is for the search itself to report.
      const selectors = await setup.outdatedIndex().catch(() => undefined);
      if (!selectors || setup.loss()?.hidesPages) return;
      // Searching takes no selectors. Without the old ones, text that the owner dropped would come back.
      const indexer = await this.openIndexer(setup, selectors);
      notify?.('The index is from an earlier release, so it is built anew from the stored pages.');
      await indexer.update({ signal }).finally(() => indexer.close());
    } catch (error) {
      // Any indexer that holds the lock rebuilds it too.
      if (error instanceof BusyError || signal.aborted) return;
      const cause = errorMessage(asDiskError(error, this.data.root) ?? error);
      notify?.(`The index is from an earlier release, and could not be built anew. ${cause}`);
    }
  }

  private keep<Opened extends OpenSearcher>(searcher: Opened): Opened {
    this.searchers.push(searcher);
    return searcher;
  }
}
