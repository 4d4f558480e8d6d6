import {
  allOver,
  type Cluster,
  type ContentSelectors,
  DamagedDataError,
  type OperatorReports,
  retry,
  type RetryOptions,
  ServiceError,
  SqlPageStore,
  StorageService,
  urlKey,
  type WorkerStatus,
} from '../../common/index.js';
import type { CrawlBackend, PublishedStatus, RedisBackend } from '../../crawler/index.js';
import type { UpdateOptions } from '../../indexer/index.js';
import type { PageSource } from '../../interface/index.js';
import type { SearchService, SearchSettings } from '../../ranker/index.js';
import { crawler, indexer, ranker } from './layers.js';
import { RedisNotes } from './notes/RedisNotes.js';
import type { ChangeOptions, IndexerSettings, OpenIndexer, Setup, VectorParts } from './Setup.js';
import { purgeVectors } from './Embedding.js';

/** The crawl's state in Redis, the page topic in RabbitMQ, the page store in MySQL and the index in OpenSearch. */
export class ClusterSetup implements Setup {
  readonly label: string;
  readonly holdsManual = false;
  readonly reports: OperatorReports;
  readonly pages: PageSource;
  readonly notes: RedisNotes;
  private readonly store: SqlPageStore;
  private readonly signOuts = new Map<WorkerStatus['role'], () => Promise<void>>();

  constructor(
    readonly cluster: Cluster,
    private readonly notify?: (notice: string) => void,
  ) {
    const store = (this.store = new SqlPageStore(cluster.sql));
    this.label = `the cluster "${cluster.settings.clusterName}"`;
    if (notify) for (const { address } of [cluster.rabbit, cluster.sql]) address.notify = notify;
    const reports = async (): Promise<OperatorReports> =>
      new (await import('./ClusterReports.js')).ClusterReports(cluster);
    this.reports = { status: async () => (await reports()).status(), why: async (url) => (await reports()).why(url) };
    this.notes = new RedisNotes(cluster.redis);
    this.pages = { read: ({ url, sequence }) => store.page({ key: urlKey(url), sequence }) };
  }

  current(): Setup {
    return this;
  }

  manual(): undefined {
    return undefined;
  }

  async hasCrawl(): Promise<boolean> {
    return (await (await this.redisBackend()).hasCrawl()) || !(await this.store.isEmpty());
  }

  loss(): undefined {
    return undefined;
  }

  async readCrawl(): Promise<PublishedStatus | undefined> {
    return (await this.redisBackend()).readStatus();
  }

  async backend(signal?: AbortSignal): Promise<CrawlBackend> {
    const backend = await this.redisBackend({ signal, notify: this.notify });
    await backend.requireOwnStore();
    return backend;
  }

  /** This process takes its part in storing the pages meanwhile. */
  async change<Result>(
    work: (backend: CrawlBackend) => Promise<Result>,
    { signal, isImport }: ChangeOptions = {},
  ): Promise<Result> {
    const { cluster, notify } = this;
    const storage = new StorageService(cluster, notify);
    const isStored = async (): Promise<boolean> =>
      (await retry(() => cluster.rabbit.lag('store'), { signal, notify })) === 0;
    const backend = await this.backend(signal);
    const [isEmpty] = await allOver([this.store.isEmpty(), cluster.rabbit.lag('store')]);
    // No refresh or removal would ever reach pages that the state store does not know.
    if (!isEmpty && !isImport && !(await backend.hasCrawl())) {
      throw new DamagedDataError(
        `The database has pages that ${cluster.redis.address.label} knows nothing of. Check --redis; if it has lost its data, export the pages and import them.`,
      );
    }
    // A refresh takes a page that the store lacks for lost.
    await storage.drain(signal);
    const ended = new AbortController();
    const working = work(backend).finally(() => ended.abort());
    const storing = async (): Promise<void> => {
      await storage.follow(ended.signal, signal);
      const hasFailed = await working.then(
        () => false,
        (error) => error instanceof ServiceError,
      );
      while (!hasFailed && !signal?.aborted && !(await isStored())) await storage.drain(signal);
    };
    return (await allOver([working, storing()]))[0];
  }

  async openIndexer(settings: IndexerSettings): Promise<OpenIndexer> {
    const [{ ClusterIndexer }, { WEIGHING }] = await Promise.all([indexer(), ranker()]);
    const own = await ClusterIndexer.open(this.cluster, settings, WEIGHING, this.notify);
    // It is listed only once it has reached every service, and would wait for one that fails.
    const checked = async ({ rebuild }: UpdateOptions = {}): Promise<void> => {
      await (await this.redisBackend()).requireOwnStore(rebuild);
      this.announce('indexer');
    };
    return {
      update: (options) => checked(options).then(() => own.update(options)),
      follow: (options) => checked(options).then(() => own.follow(options)),
      close: () => this.signOut('indexer'),
    };
  }

  /** Its documents are served as they are, until the next `index` writes them again in place. */
  outdatedIndex(): Promise<ContentSelectors | undefined> {
    return Promise.resolve(undefined);
  }

  async vectors(): Promise<VectorParts> {
    const { OpenSearchVectorStore, SqlPageListing } = await indexer();
    return {
      pages: new SqlPageListing(this.cluster.sql),
      store: new OpenSearchVectorStore(this.cluster),
      lock: () => Promise.resolve(undefined),
      hasCaughtUp: () => false,
    };
  }

  /** The ranking job also takes the text of the removed pages' links out of other pages. */
  async purgeIndex(openIndexer: () => Promise<OpenIndexer>): Promise<void> {
    const { PageIndex } = await indexer();
    try {
      await purgeVectors(await this.vectors());
      if (!(await new PageIndex(this.cluster).identity())) return;
      const own = await openIndexer();
      await own.update().finally(() => own.close());
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      throw new ServiceError(
        `The pages are out of the store, but stay in the index until index has run. ${error.message}`,
      );
    }
  }

  async openSearch(settings: SearchSettings): Promise<SearchService> {
    const { MeaningSearch, OpenSearchSource, SearchService } = await ranker();
    const vectors = new (await indexer()).OpenSearchVectorSource(this.cluster);
    const meaning = new MeaningSearch(vectors, undefined, this.notify);
    return new SearchService(new OpenSearchSource(this.cluster), settings, undefined, meaning);
  }

  openServerSearch(settings: SearchSettings): Promise<SearchService> {
    return this.openSearch(settings);
  }

  async check(): ReturnType<Setup['check']> {
    return (await import('./checkCluster.js')).checkCluster(this.cluster);
  }

  announce(role: WorkerStatus['role']): void {
    if (!this.signOuts.has(role)) this.signOuts.set(role, this.cluster.workers.signIn(role));
  }

  async close(): Promise<void> {
    await Promise.all([...this.signOuts.keys()].map((role) => this.signOut(role)));
    await this.cluster.close();
  }

  private async redisBackend(patience?: RetryOptions): Promise<RedisBackend> {
    return new (await crawler()).RedisBackend(this.cluster, patience);
  }

  private async signOut(role: WorkerStatus['role']): Promise<void> {
    await this.signOuts.get(role)?.();
    this.signOuts.delete(role);
  }
}
