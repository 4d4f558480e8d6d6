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
  semanticSettings,
  type SettingSources,
  threadSettings,
} from '../../common/index.js';
import type { IndexReport, UpdateOptions } from '../../indexer/index.js';
import type { SearchService, SearchSettings } from '../../ranker/index.js';
import { ClusterSetup } from './ClusterSetup.js';
import { CrawlController } from './CrawlController.js';
import { FolderSetup } from './FolderSetup.js';
import { readSearchSettings, readSelectors } from './ownerChoices.js';
import { LiveSearcher } from './LiveSearcher.js';
import { LiveSettings, type SettingsOrigin } from './LiveSettings.js';
import { CrawlOrders } from './notes/CrawlOrders.js';
import { QueryCounts } from './notes/QueryCounts.js';
import { SearchEdits, withEdits } from './notes/SearchEdits.js';
import type { OpenIndexer, OpenSearcher, Setup } from './Setup.js';
import { Embedding } from './Embedding.js';

const HOUR_MS = 3600_000;

export interface ApplicationOptions {
  /** Keep everything in memory, and write no file. */
  memory?: boolean;
  notify?: (notice: string) => void;
  /** With it, changes of the settings file are followed. */
  settingsOrigin?: SettingsOrigin;
  /** Wraps every indexer that is opened, to show its progress. */
  watchIndexer?: (indexer: OpenIndexer) => OpenIndexer;
}

/** The wiring. Commands, library and server get their parts here, and leave it to this class to close them. */
export class Application {
  /** The folder that the settings name. With a cluster, only `migrate` reads it. */
  readonly data: DataFolder;
  readonly setup: Setup;
  readonly liveSettings: LiveSettings;
  readonly orders: CrawlOrders;
  readonly edits: SearchEdits;
  readonly crawls = new CrawlController((setup) => this.openIndexer(setup));
  readonly embedding = new Embedding(() => ({
    ...this.settings.read({ ...semanticSettings, ...threadSettings }),
    selectors: readSelectors(this.settings),
  }));
  private readonly searchers: OpenSearcher[] = [];
  private queryCounts?: { counts: QueryCounts; expiring: NodeJS.Timeout };
  private upgrade?: { done: Promise<void>; stop: AbortController };

  /** It checks the settings that choose the set-up, and connects to nothing yet. */
  constructor(
    settings: SettingSources,
    private readonly options: ApplicationOptions = {},
  ) {
    const { memory, notify } = options;
    const cluster = readClusterSettings(settings);
    if (cluster && memory) throw new InputError('--memory does not go with a cluster. Leave out one of the two.');
    this.data = new DataFolder(settings.read(generalSettings).data, memory ? new MemoryFileSystem() : undefined);
    this.setup = cluster ? new ClusterSetup(new Cluster(cluster), notify) : new FolderSetup(this.data, notify);
    this.liveSettings = new LiveSettings(settings, options.settingsOrigin, notify);
    this.orders = new CrawlOrders(this.setup.notes);
    this.edits = new SearchEdits(this.setup.notes);
  }

  /** The last good ones. */
  get settings(): SettingSources {
    return this.liveSettings.current;
  }

  notify(notice: string): void {
    this.options.notify?.(notice);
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

  /** Searches in this thread, with the settings as they are now. An outdated index is rebuilt first. */
  async openSearch(): Promise<SearchService> {
    return this.keep(await this.openUpgraded(await this.readSearchSettings()));
  }

  /** The same, but it opens when it is first asked, and follows changes of the settings. */
  liveSearch(): LiveSearcher {
    return this.live((settings) => this.openUpgraded(settings));
  }

  /** Searches in worker threads where it can. It leaves an outdated index as it is, so that a server starts at once. */
  async openServerSearch(): Promise<LiveSearcher> {
    const { threads } = this.settings.read(threadSettings);
    const searcher = this.live((settings) => this.setup.openServerSearch(settings, threads));
    await searcher.reload();
    return searcher;
  }

  /** Resolves when this process's searches use the latest edits. */
  async reloadSearchers(): Promise<void> {
    await this.edits.read();
    for (const searcher of this.searchers) if (searcher instanceof LiveSearcher) await searcher.reload();
  }

  /** From this call on, counts that are past their time are deleted, whether or not any are added. */
  openQueryCounts(days: number): QueryCounts {
    if (!this.queryCounts) {
      const counts = new QueryCounts(this.setup.notes, days);
      const expire = (): void => void counts.expire().catch(() => undefined);
      this.queryCounts = { counts, expiring: setInterval(expire, HOUR_MS).unref() };
      expire();
    }
    return this.queryCounts.counts;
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
    clearInterval(this.queryCounts?.expiring);
    const closing = this.searchers.map(async (searcher) => searcher.close());
    await Promise.allSettled([...closing, this.crawls.stop(), upgrade?.done, this.queryCounts?.counts.save()]);
    await this.setup.close();
  }

  private live(open: (settings: SearchSettings) => Promise<OpenSearcher>): LiveSearcher {
    return this.keep(new LiveSearcher(() => this.readSearchSettings(), open));
  }

  private async openUpgraded(settings: SearchSettings): Promise<SearchService> {
    await this.upgradeIndex();
    return this.setup.openSearch(settings);
  }

  private async readSearchSettings(): Promise<SearchSettings> {
    const settings = readSearchSettings(this.liveSettings.refresh());
    return withEdits(settings, await this.edits.readOrLast());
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
