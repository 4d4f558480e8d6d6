import { isDeepStrictEqual } from 'node:util';
import {
  crawlSettings,
  DowserError,
  InputError,
  pageLimitSettings,
  pause,
  type RefreshKind,
  refreshSettings,
  type SettingSources,
} from '../../common/index.js';
import { type CrawlSummary, parseSeeds } from '../../crawler/index.js';
import type { CrawlJob } from './CrawlJob.js';
import type { LiveSettings } from './LiveSettings.js';
import type { CrawlOrders, Order, OrderBook } from './notes/CrawlOrders.js';
import { readSelectors } from './ownerChoices.js';

const POLL_MS = 500;
/** A crawl that a stream of orders interrupted again and again would get nothing done. */
const SHORTEST_RUN_MS = 5000;
/** After a round that failed before it could act on the news, as on a full disk. */
const RETRY_MS = 30_000;
const readCrawling = (settings: SettingSources): object => settings.read({ ...crawlSettings, ...pageLimitSettings });

export type Crawl = (job: CrawlJob, signal: AbortSignal) => Promise<CrawlSummary | undefined>;

/**
 * Brings the operator's orders and changed settings to a crawl. Since a crawl can stop and go on at any time, it does
 * just that: it stops the running one, and starts the next with what is new.
 */
export class Steering {
  private ofJob: SettingSources;
  private ofIndexer: SettingSources;
  private notBefore = 0;
  private book: OrderBook = { isPaused: false, waiting: [] };

  /** `prepare` makes the job anew. With `hasSite`, one is about to be added, so it is not the manual's. */
  constructor(
    public job: CrawlJob,
    private readonly prepare: (settings: SettingSources, hasSite: boolean) => Promise<CrawlJob>,
    private readonly settings: LiveSettings,
    private readonly orders?: CrawlOrders,
  ) {
    this.ofJob = this.ofIndexer = settings.current;
  }

  async beginRound(): Promise<CrawlJob> {
    await this.look();
    this.ofIndexer = this.settings.current;
    this.notBefore = performance.now() + RETRY_MS;
    if (this.job.setup.holdsManual && this.book.waiting.some(({ kind }) => kind === 'site'))
      this.job = await this.prepare(this.ofJob, true);
    return this.job;
  }

  /** Between rounds. Resolves to true as soon as another is called for, and to false after the time. */
  async waitForNews(ms: number, signal: AbortSignal): Promise<boolean> {
    for (const end = performance.now() + ms; !signal.aborted && performance.now() < end;) {
      await this.look();
      const hasChanged = this.differs(this.ofJob, readCrawling) || this.differs(this.ofIndexer, readSelectors);
      if (!this.book.isPaused && performance.now() >= this.notBefore && (hasChanged || this.book.waiting.length > 0))
        return true;
      await pause(Math.min(POLL_MS, end - performance.now()), signal);
    }
    return false;
  }

  /** Crawls to the end, through every pause and interruption. Undefined if it was stopped before it began. */
  async run(refresh: RefreshKind | undefined, crawl: Crawl, signal: AbortSignal): Promise<CrawlSummary | undefined> {
    let total: CrawlSummary | undefined;
    let orders: Order[] = refresh === 'full' ? [{ kind: 'refresh' }] : [];
    let wantsQuick = refresh === 'quick';
    while (await this.waitWhilePaused(signal)) {
      const [interruption, ended] = [new AbortController(), new AbortController()];
      let watching;
      try {
        // What failed under the old settings, as with an expired login, is tried again.
        if (await this.renewJob()) orders.push({ kind: 'continue' });
        orders.push(...(await this.takeOrders()));
        watching = this.watch(interruption, ended.signal);
        const summary = await crawl(
          withOrders(this.job, orders, wantsQuick),
          AbortSignal.any([signal, interruption.signal]),
        );
        if (summary) {
          this.settings.approve(this.ofJob);
          total = total ? addUp(total, summary) : summary;
          [orders, wantsQuick] = [[], false];
        }
        if (!interruption.signal.aborted) break;
      } catch (error) {
        const isMended = error instanceof InputError && this.settings.revert(error);
        if (isMended || (interruption.signal.aborted && error instanceof DowserError)) continue;
        if (!(error instanceof InputError)) await this.giveBack(orders);
        throw error;
      } finally {
        ended.abort();
        await watching;
      }
    }
    await this.giveBack(orders);
    return total;
  }

  /** Addresses that no crawl has queued wait for the next. */
  private async giveBack(orders: readonly Order[]): Promise<void> {
    for (const order of orders.filter((each) => 'url' in each)) {
      this.notBefore = performance.now() + RETRY_MS;
      await this.orders?.post(order).catch(unlessOurs);
    }
  }

  private async waitWhilePaused(signal: AbortSignal): Promise<boolean> {
    await this.look();
    if (this.book.isPaused) this.job.listener?.onNotice?.('The crawl is paused. Resume it on the status page.');
    while (this.book.isPaused && !signal.aborted) await pause(POLL_MS, signal).then(() => this.look());
    return !signal.aborted;
  }

  private async watch(interruption: AbortController, ended: AbortSignal): Promise<void> {
    const startedAt = performance.now();
    while (!interruption.signal.aborted) {
      await pause(POLL_MS, ended);
      if (ended.aborted) return;
      await this.look();
      const hasOrders =
        performance.now() - startedAt > SHORTEST_RUN_MS && this.book.waiting.some((order) => this.fits(order));
      if (this.book.isPaused || hasOrders || this.differs(this.ofJob, readCrawling)) interruption.abort();
    }
  }

  /** While the orders cannot be read, the last ones hold. */
  private async look(): Promise<void> {
    this.settings.refresh();
    this.book = (await this.orders?.read().catch(unlessOurs)) ?? { ...this.book, waiting: [] };
  }

  private async takeOrders(): Promise<Order[]> {
    const taken = this.orders ? await this.orders.take((order) => this.fits(order)).catch(unlessOurs) : [];
    if (taken) this.notBefore = 0;
    return taken ?? [];
  }

  private async renewJob(): Promise<boolean> {
    const { current } = this.settings;
    const hasChanged = this.differs(this.ofJob, readCrawling);
    if (hasChanged) this.job = { ...(await this.prepare(current, !this.job.setup.holdsManual)), setup: this.job.setup };
    this.ofJob = current;
    return hasChanged;
  }

  private differs(used: SettingSources, read: (settings: SettingSources) => object): boolean {
    const { current } = this.settings;
    return used !== current && !isDeepStrictEqual(read(used), read(current));
  }

  /** A site must not go into the manual's folder, so it waits for the next round. */
  private fits({ kind }: Order): boolean {
    return kind !== 'site' || !this.job.setup.holdsManual;
  }
}

function unlessOurs(error: unknown): undefined {
  if (!(error instanceof DowserError)) throw error;
  return undefined;
}

function withOrders(job: CrawlJob, orders: readonly Order[], wantsQuick: boolean): CrawlJob {
  const has = (kind: Order['kind']): boolean => orders.some((order) => order.kind === kind);
  const urlsOf = (kind: Order['kind']): string[] =>
    orders.flatMap((order) => (order.kind === kind && 'url' in order ? [order.url] : []));
  const sites = parseSeeds(urlsOf('site').map((text) => ({ text, source: 'site', relativeTo: '.' })));
  return {
    ...job,
    seeds: { ...job.seeds, seeds: [...job.seeds.seeds, ...sites.seeds] },
    settings: {
      ...job.settings,
      ...refreshSettings(has('refresh') ? 'full' : wantsQuick ? 'quick' : undefined),
      confirmRemovals: job.settings.confirmRemovals || has('confirm'),
    },
    revisit: orders.some(({ kind }) => kind !== 'refresh') ? urlsOf('revisit') : undefined,
  };
}

function addUp(earlier: CrawlSummary, later: CrawlSummary): CrawlSummary {
  const total = { ...later, heldBack: later.heldBack.length > 0 ? later.heldBack : earlier.heldBack };
  for (const name of ['added', 'visited', 'requests', 'bytes', 'seconds', 'turnedPrivate'] as const)
    total[name] += earlier[name];
  return total;
}
