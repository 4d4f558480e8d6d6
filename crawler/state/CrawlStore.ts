import PQueue from 'p-queue';
import { hostOf, HTML_ONLY, type LogRecord, type PageStore, type TypeGroup } from '../../common/index.js';
import type { CrawlBackend, StateStore, LeaseNews, LeaseRequest, Leases } from './StateStore.js';
import { changeSeeds, type CrawlPlan, EMPTY_PLAN, type SeedChange } from './CrawlPlan.js';
import { type Proposal, PROPOSAL_PREFIX } from './Proposal.js';
import { HostLeases } from './HostLeases.js';
import { CrawlDatabase } from './CrawlDatabase.js';
import { HostQueues } from './HostQueues.js';
import { Tallies } from './Tallies.js';
import type { UrlState } from './UrlState.js';
import { STATE_PREFIX, UrlTable } from './UrlTable.js';

const SHOW_INTERVAL_MS = 250;
const PENDING_KEY = 'chores';

/** Work that takes many commits, and is taken up again after a crash. */
export interface PendingTasks {
  /** The seeds, and the URLs to try again, are still to be queued. */
  begin?: boolean;
  refresh?: 'queueing' | 'visiting';
  /** `round` is when it began. */
  quick?: { round: number; isQueueing?: boolean };
  /** The plan has changed since the parked URLs were judged. */
  rejudge?: boolean;
  /** These types have been turned on since URLs were passed over. */
  addedTypes?: TypeGroup[];
  /** The log has lost records, whose pages must be fetched again. */
  repair?: boolean;
  /** The log holds records that it should give up. */
  reclaim?: boolean;
}

type UrlVisitor = (key: string, state: UrlState) => void;

/** One crawler's view of all that a crawl keeps. Changes are synchronous, and reach the state store in commits. */
export class CrawlStore {
  readonly database: CrawlDatabase;
  readonly tallies: Tallies;
  readonly queues: HostQueues;
  readonly urls: UrlTable;
  readonly hostLeases: HostLeases;
  readonly pages: PageStore;
  readonly leases?: Leases;
  private currentPlan: CrawlPlan;
  private readonly writes = new PQueue({ concurrency: 1 });
  private failure?: Error;
  private shownAt = -Infinity;

  private constructor(
    readonly backend: CrawlBackend,
    readonly stateStore: StateStore,
  ) {
    const database = (this.database = new CrawlDatabase(stateStore));
    this.leases = stateStore.leases;
    this.pages = backend.pages;
    this.hostLeases = new HostLeases();
    this.tallies = new Tallies(database);
    this.queues = new HostQueues(database);
    this.urls = new UrlTable(database, this.queues, this.tallies, stateStore);
    this.currentPlan = database.get<CrawlPlan>('plan') ?? EMPTY_PLAN;
    if (stateStore.lostRecords) this.setPending({ repair: true });
  }

  /** Has the crawl to itself, unless `joins` and there can be other crawlers. */
  static async open(backend: CrawlBackend, joins = false): Promise<CrawlStore> {
    const stateStore = await backend.open();
    try {
      const store = new CrawlStore(backend, stateStore);
      if (!joins || !stateStore.leases) await store.beAlone();
      return store;
    } catch (error) {
      await stateStore.close();
      throw error;
    }
  }

  get plan(): CrawlPlan {
    return this.currentPlan;
  }

  /** Only a crawler that is alone may set a plan. */
  setPlan(plan: CrawlPlan): void {
    if (plan === this.plan || JSON.stringify(plan) === JSON.stringify(this.plan)) return;
    const added = plan.types?.filter((group) => !(this.plan.types ?? HTML_ONLY).includes(group)) ?? [];
    if (added.length > 0) this.setPending({ addedTypes: [...(this.pending.addedTypes ?? []), ...added] });
    this.currentPlan = plan;
    this.database.put('plan', plan);
    this.setPending({ rejudge: true });
  }

  changeSeeds(change: SeedChange): void {
    this.setPlan(changeSeeds(this.plan, change));
    if (!this.hostLeases.isAlone) this.hostLeases.seedChanges.push(change);
  }

  get pending(): PendingTasks {
    return this.database.get<PendingTasks>(PENDING_KEY) ?? {};
  }

  setPending(changes: Partial<PendingTasks>): void {
    this.database.put(PENDING_KEY, { ...this.pending, ...changes });
  }

  /** Whether this crawler may change the state of a URL. If not, it sends a message. */
  holds(url: string): boolean {
    return this.hostLeases.isAlone || this.hostLeases.holds(hostOf(url));
  }

  /** Waits until the other crawlers have paused. Resolves to false if the signal comes first. */
  async beAlone(signal?: AbortSignal): Promise<boolean> {
    if (this.hostLeases.isAlone) return true;
    if (this.leases && !(await this.leases.beAlone(signal))) return false;
    await this.takeAllHosts();
    return true;
  }

  /** Lets other crawlers go on. `hosts` have work. */
  async share(hosts: readonly string[]): Promise<void> {
    if (!this.hostLeases.isAlone) return;
    this.hostLeases.isAlone = false;
    await this.commit();
    this.tallies.byHost.clear();
    await this.leases?.share(hosts);
  }

  /** Commits, gives hosts back, and takes on what the other crawlers have done. */
  poll(request: LeaseRequest): Promise<LeaseNews> {
    const { tallies, hostLeases, queues } = this;
    return this.write(async () => {
      const keptAllowance = hostLeases.pageCeiling - tallies.total.pages;
      await this.save();
      const news = await (this.leases as Leases).poll(request, keptAllowance);
      this.database.forgetReads();
      for (const host of request.released.keys()) {
        tallies.byHost.delete(host);
        queues.forget(host);
      }
      for (const [host, tally] of news.leased) {
        hostLeases.hosts.set(host, performance.now());
        if (tally) tallies.byHost.set(host, tally);
      }
      tallies.adoptTotal(news.total);
      queues.countOnFrom(news.serial);
      hostLeases.pageCeiling = (news.total.pages ?? 0) + news.allowance;
      if (news.plan) this.currentPlan = hostLeases.seedChanges.reduce(changeSeeds, news.plan);
      if (news.isAlone) await this.takeAllHosts();
      return news;
    });
  }

  /** Makes every change so far durable and visible. Once a commit has failed, all later ones do. */
  commit(): Promise<void> {
    return this.write(() => this.save().then(() => this.show()));
  }

  /** The same for a commit that another follows at once. Readers may have to wait for that one. */
  commitInStream(): Promise<void> {
    return this.write(async () => {
      await this.save();
      if (performance.now() - this.shownAt >= SHOW_INTERVAL_MS) await this.show();
    });
  }

  /** Visits the current state of each URL that has a key with the prefix, and commits as it goes. */
  async forEachUrl(
    visit: UrlVisitor,
    prefix = STATE_PREFIX,
    before?: (keys: string[]) => Promise<void>,
  ): Promise<void> {
    await this.commit();
    for await (const entries of this.database.scan(prefix)) {
      const keys = entries.map(([key]) => key);
      await this.leases?.preload(keys.map((key) => STATE_PREFIX + key));
      await before?.(keys);
      for (const key of keys) {
        const state = this.urls.get(key);
        if (state) visit(key, state);
      }
      await this.commit();
    }
  }

  /** Gives up superseded records, and erases those of removed pages. */
  async reclaimSpace(): Promise<void> {
    await this.commit();
    await this.write(() => this.stateStore.reclaim((record) => this.fateOf(record)));
    this.setPending({ reclaim: undefined });
    await this.commit();
  }

  /** For the end of a run. */
  async tidy(): Promise<void> {
    await this.commit();
    await this.write(() => this.stateStore.tidy());
  }

  /** Makes sure that the changes since the last commit are never written. */
  abandon(reason: Error): void {
    this.failure ??= reason;
  }

  /** Uncommitted changes are dropped. */
  async close(): Promise<void> {
    await this.writes.onIdle();
    await this.stateStore.close();
  }

  private async takeAllHosts(): Promise<void> {
    const { database, hostLeases } = this;
    database.forgetReads();
    await this.tallies.load();
    this.queues.countOnFrom(database.get<number>('serial') ?? 0);
    this.currentPlan = database.get<CrawlPlan>('plan') ?? EMPTY_PLAN;
    [hostLeases.isAlone, hostLeases.pageCeiling] = [true, Infinity];
  }

  /** Only what is committed may count, or a crash could leave a page with neither its old record nor its new one. */
  private fateOf({ kind, key, sequence }: LogRecord): 'keep' | 'drop' | 'erase' {
    const state = this.database.getCommitted<UrlState>(STATE_PREFIX + key);
    if (sequence === state?.entrySequence || sequence === state?.outcomeSequence) return 'keep';
    if (kind !== 'page') return 'drop';
    if (state?.status === 'removed') return 'erase';
    const proposal = this.database.getCommitted<Proposal>(PROPOSAL_PREFIX + key);
    return proposal?.kind === 'change' && proposal.previous?.sequence === sequence ? 'keep' : 'drop';
  }

  private async save(): Promise<void> {
    if (this.database.uncommittedChanges === 0 && !this.hostLeases.hasNews) return;
    const counts = this.tallies.prepareCommit();
    const announceEntries = this.queues.prepareCommit();
    await this.database.commit({ counts, ...this.hostLeases.takeNews() });
    announceEntries();
  }

  private async show(): Promise<void> {
    await this.stateStore.show();
    this.shownAt = performance.now();
  }

  private write<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.writes.add(async () => {
      if (this.failure) throw this.failure;
      return work().catch((error: Error) => Promise.reject((this.failure = error)));
    });
  }
}
