import { setTimeout as sleep } from 'node:timers/promises';
import { CrawlEngine } from './CrawlEngine.js';
import type { CrawlOptions } from './CrawlOptions.js';
import type { Parsers } from '../pipeline/parse/ParserPool.js';
import type { Seed } from '../state/CrawlPlan.js';
import type { Sites } from '../frontier/plan/Sites.js';
import { Housekeeper } from './Housekeeper.js';
import { type HeldBack, RemovalReview } from '../pipeline/review/RemovalReview.js';
import { Remover } from '../removal/Remover.js';
import type { CrawlMeter } from '../report/CrawlMeter.js';
import { type CrawlSummary, seedFailure } from '../report/CrawlSummary.js';
import { StatusPublisher } from '../report/StatusPublisher.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import { REFRESHED_AT_KEY } from '../state/PublishedStatus.js';
import { Deduplicator } from '../pipeline/record/Deduplicator.js';
import { Admission } from '../frontier/Admission.js';
import { queueSeeds } from './queueSeeds.js';

const TICK_MS = 250;
const TICKS_PER_STATUS = 4;

/** What a run keeps when it loses its frontier for a while, and opens it again. */
export interface RunRecord {
  startedAt: number;
  pagesBefore: number;
  meter: CrawlMeter;
  /** Set once its seeds are queued, or it has joined crawlers that had the same. */
  triedSeeds?: Seed[];
  heldBack: HeldBack[];
}

/** A crawler's work on an open store. All but the visits is done while it is alone. */
export class CrawlRun {
  private readonly meter: CrawlMeter;
  private readonly deduplicator: Deduplicator;
  private readonly admission: Admission;
  private readonly remover: Remover;
  private readonly housekeeper: Housekeeper;
  private readonly status: StatusPublisher;
  private readonly engine: CrawlEngine;

  constructor(
    private readonly options: CrawlOptions,
    private readonly store: CrawlStore,
    parsers: Parsers,
    sites: Sites,
    private readonly record: RunRecord,
  ) {
    const { settings } = options;
    this.meter = record.meter;
    store.urls.onSettled = (state) => this.meter.settled(state);
    this.deduplicator = new Deduplicator(store);
    this.admission = new Admission(store, sites, settings.maxUrlLength);
    this.remover = new Remover(store, this.deduplicator);
    this.housekeeper = new Housekeeper(store, this.deduplicator, this.admission, this.remover);
    this.status = new StatusPublisher(store);
    this.engine = new CrawlEngine(options, store, parsers, sites, this.admission, this.meter);
  }

  async run(): Promise<CrawlSummary> {
    const { store, engine, options } = this;
    const stop = (): void => engine.stop();
    const finished = new AbortController();
    let watching;
    try {
      options.signal?.addEventListener('abort', stop);
      if (options.signal?.aborted) stop();
      await this.serveInbox();
      watching = this.watch(finished.signal).catch((error) => engine.fail(error));
      if (store.hostLeases.isAlone) this.record.triedSeeds = await this.begin(options.settings.refresh);
      await this.work();
    } finally {
      options.signal?.removeEventListener('abort', stop);
      finished.abort();
      await Promise.all([watching, engine.close()]);
    }
    await store.commit();
    await this.status.publish(this.meter.progress(), false);
    return this.summarise();
  }

  private async begin(wantsRefresh: boolean): Promise<Seed[]> {
    const { store } = this;
    store.setPending({ begin: true });
    await this.housekeeper.beginRun(wantsRefresh);
    const triedSeeds = await queueSeeds(store, this.deduplicator, this.admission);
    store.setPending({ begin: undefined });
    await this.housekeeper.catchUp();
    await store.commit();
    return triedSeeds;
  }

  private async work(): Promise<void> {
    const { store, engine, housekeeper } = this;
    // What an earlier run held back has been reported then, unless this one has asked for those pages again.
    const reportsHeldBack = store.pending.refresh !== undefined || store.tallies.total.revisits > 0;
    for (let hasMore = true; hasMore;) {
      await engine.run();
      if (engine.isStopped) return;
      if (store.pending.begin) {
        // Another crawler has died, perhaps as it began.
        await this.begin(false);
        continue;
      }
      if (await housekeeper.catchUp()) continue;
      if (store.tallies.total.revisits === 0) await this.review(reportsHeldBack);
      hasMore = (await housekeeper.catchUp()) || engine.limits.hostsWithWork().length > 0;
    }
    if (store.pending.reclaim) await store.reclaimSpace();
    await store.tidy();
  }

  private async review(reportsHeldBack: boolean): Promise<void> {
    const { store } = this;
    const heldBack = await new RemovalReview(store, this.deduplicator).decide(this.options.settings.confirmRemovals);
    if (reportsHeldBack)
      this.record.heldBack.push(
        ...heldBack.filter(
          (held) => !this.record.heldBack.some(({ host, reason }) => host === held.host && reason === held.reason),
        ),
      );
    if (store.pending.refresh || store.database.get(REFRESHED_AT_KEY) === undefined)
      store.database.put(REFRESHED_AT_KEY, Date.now());
    store.setPending({ refresh: undefined });
  }

  private async watch(finished: AbortSignal): Promise<void> {
    for (let tick = 0; !finished.aborted; tick++) {
      const progress = this.meter.progress();
      if (tick > 0) this.options.listener?.onProgress?.(progress);
      if (tick % TICKS_PER_STATUS === 0) await this.status.publish(progress, true);
      if (await this.serveInbox()) await this.status.publish(this.meter.progress(), true);
      await sleep(TICK_MS, undefined, { signal: finished }).catch(() => undefined);
    }
  }

  private async serveInbox(): Promise<boolean> {
    return (await this.store.backend.inbox?.serve((request) => this.remover.apply(request))) ?? false;
  }

  private summarise(): CrawlSummary {
    const { startedAt, pagesBefore, triedSeeds = [] } = this.record;
    const { store, meter, deduplicator, options } = this;
    const { pages, queued, requests, bytes, errors } = meter.progress();
    const failedSeeds = triedSeeds.flatMap((seed) => seedFailure(seed, store, deduplicator) ?? []);
    // A seed of an earlier run that still fails is reported, but does not fail a run that named others.
    const ownSeeds =
      options.seeds.seeds.length > 0 ? options.seeds.seeds : store.rules.plan.seeds.filter(({ joined }) => !joined);
    const ownUrls = new Set(ownSeeds.map(({ url }) => url));
    const isOwn = ({ url }: { url: string }): boolean => ownUrls.has(url);
    const [tried, failed] = [triedSeeds.filter(isOwn), failedSeeds.filter(isOwn)];
    const wasCarriedOn = (meter.pagesVisited > 0 || pages > pagesBefore) && ownUrls.size > tried.length;
    const seedsFailed = tried.length > 0 && failed.length === tried.length && !wasCarriedOn;
    // Among several crawlers, one may have had just the hosts that fail.
    const anyVisited =
      meter.pagesVisited > 0 || (store.leases !== undefined && 'stored' in store.tallies.total.statuses);
    const limited = this.engine.limits.room > 0 ? 'host-budget' : 'page-limit';
    return {
      pages,
      added: pages - pagesBefore,
      visited: meter.pagesVisited,
      queued,
      requests,
      bytes,
      seconds: (performance.now() - startedAt) / 1000,
      end: queued === 0 ? 'finished' : options.signal?.aborted ? 'stopped' : limited,
      skipped: meter.skipped,
      failedSeeds: seedsFailed ? failed : failedSeeds,
      seedsFailed,
      revisitsFailed: options.settings.refresh && !anyVisited && errors > 0 && !options.signal?.aborted,
      heldBack: this.record.heldBack,
    };
  }
}
