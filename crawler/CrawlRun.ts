import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../common/index.js';
import { CrawlEngine } from './CrawlEngine.js';
import type { CrawlOptions } from './CrawlOptions.js';
import { ParserPool, type Parsers } from './parse/ParserPool.js';
import { revisePlan, type Seed } from './plan/CrawlPlan.js';
import { Sites } from './plan/Sites.js';
import { Housekeeper } from './refresh/Housekeeper.js';
import { type HeldBack, RemovalReview } from './refresh/RemovalReview.js';
import { Inbox } from './removal/Inbox.js';
import { Remover } from './removal/Remover.js';
import { CrawlMeter } from './report/CrawlMeter.js';
import { type CrawlSummary, seedFailure } from './report/CrawlSummary.js';
import { StatusPublisher } from './report/statusFile.js';
import { CrawlStore } from './store/CrawlStore.js';
import { PageShelf } from './store/PageShelf.js';
import { Admission } from './visit/Admission.js';
import { queueSeeds } from './visit/queueSeeds.js';

const TICK_MS = 250;
const TICKS_PER_STATUS = 4;

/** Carries a data folder's crawl on until nothing is left, a limit is reached or the signal stops it. */
export async function crawl(options: CrawlOptions): Promise<CrawlSummary> {
  if (options.seeds.seeds.length === 0 && !options.data.hasCrawl())
    throw new InputError('There is nothing to crawl. Name a URL to start from.');
  const { threads, parseTimeout } = options.settings;
  // First, so that the threads load while the store opens.
  const parsers = options.parsers ?? new ParserPool({ threads, timeoutMs: parseTimeout * 1000 });
  let store;
  try {
    store = await CrawlStore.open(options.data, options.logFileBytes);
    return await new CrawlRun(options, store, parsers).run();
  } finally {
    await Promise.all([parsers.close(), store?.close()]);
  }
}

class CrawlRun {
  private readonly startedAt = performance.now();
  private readonly meter: CrawlMeter;
  private readonly shelf: PageShelf;
  private readonly admission: Admission;
  private readonly remover: Remover;
  private readonly housekeeper: Housekeeper;
  private readonly status: StatusPublisher;
  private readonly engine: CrawlEngine;
  private readonly heldBack: HeldBack[] = [];

  constructor(
    private readonly options: CrawlOptions,
    private readonly store: CrawlStore,
    parsers: Parsers,
  ) {
    const { settings, seeds, overridesSites = () => false } = options;
    const sites = new Sites(settings, overridesSites, [...store.rules.plan.seeds, ...seeds.seeds], seeds.logins);
    store.setPlan(
      revisePlan(store.rules.plan, { ...settings, seeds: seeds.seeds, scopeOfSite: (url) => sites.scope(url) }),
    );
    this.meter = new CrawlMeter(store.tallies);
    store.urls.onSettled = (state) => this.meter.settled(state);
    this.shelf = new PageShelf(store);
    this.admission = new Admission(store, sites, settings.maxUrlLength);
    this.remover = new Remover(store, this.shelf);
    this.housekeeper = new Housekeeper(store, this.shelf, this.admission, this.remover);
    this.status = new StatusPublisher(store);
    this.engine = new CrawlEngine(options, store, parsers, sites, this.admission, this.meter);
  }

  async run(): Promise<CrawlSummary> {
    const { store, engine, options } = this;
    const pagesBefore = store.tallies.total.pages;
    const stop = (): void => engine.stop();
    const finished = new AbortController();
    let watching;
    let triedSeeds: Seed[];
    try {
      options.signal?.addEventListener('abort', stop);
      if (options.signal?.aborted) stop();
      const { plan } = store.rules;
      options.listener?.onPlan?.({ ...plan, seeds: plan.seeds.filter(({ url }) => !store.rules.removed(url)) });
      await this.serveInbox();
      watching = this.watch(finished.signal).catch((error) => engine.fail(error));
      await this.housekeeper.beginRun(options.settings.refresh);
      triedSeeds = await queueSeeds(store, this.shelf, this.admission);
      await this.work();
    } finally {
      options.signal?.removeEventListener('abort', stop);
      finished.abort();
      await Promise.all([watching, engine.close()]);
    }
    await store.commit();
    await this.status.publish(this.meter.progress(), false);
    return this.summarise(pagesBefore, triedSeeds);
  }

  private async work(): Promise<void> {
    const { store, engine, housekeeper } = this;
    await housekeeper.catchUp();
    // What an earlier run held back has been reported then, unless this one has asked for those pages again.
    const reportsHeldBack = store.chores.refresh !== undefined || store.tallies.total.revisits > 0;
    for (let hasMore = true; hasMore;) {
      await engine.run();
      if (engine.isStopped) return;
      if (await housekeeper.catchUp()) continue;
      if (store.tallies.total.revisits === 0) await this.review(reportsHeldBack);
      hasMore = (await housekeeper.catchUp()) || engine.limits.hasRoomForQueued();
    }
    if (store.chores.reclaim) await store.reclaimSpace();
    await store.repack();
  }

  private async review(reportsHeldBack: boolean): Promise<void> {
    const { store } = this;
    const heldBack = await new RemovalReview(store, this.shelf).decide(this.options.settings.confirmRemovals);
    if (reportsHeldBack)
      this.heldBack.push(
        ...heldBack.filter(
          (held) => !this.heldBack.some(({ host, reason }) => host === held.host && reason === held.reason),
        ),
      );
    store.setChores({ refresh: undefined });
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

  private serveInbox(): Promise<boolean> {
    return new Inbox(this.store.data).serve((request) => this.remover.apply(request));
  }

  private summarise(pagesBefore: number, triedSeeds: Seed[]): CrawlSummary {
    const { store, meter, shelf, options } = this;
    const { pages, queued, requests, bytes, errors } = meter.progress();
    const failedSeeds = triedSeeds.flatMap((seed) => seedFailure(seed, store, shelf) ?? []);
    // A seed of an earlier run that still fails is reported, but does not fail a run that named others.
    const ownSeeds =
      options.seeds.seeds.length > 0 ? options.seeds.seeds : store.rules.plan.seeds.filter(({ joined }) => !joined);
    const ownUrls = new Set(ownSeeds.map(({ url }) => url));
    const isOwn = ({ url }: { url: string }): boolean => ownUrls.has(url);
    const [tried, failed] = [triedSeeds.filter(isOwn), failedSeeds.filter(isOwn)];
    const wasCarriedOn = meter.pagesVisited > 0 && ownUrls.size > tried.length;
    const seedsFailed = tried.length > 0 && failed.length === tried.length && !wasCarriedOn;
    const limited = this.engine.limits.room > 0 ? 'host-budget' : 'page-limit';
    return {
      pages,
      added: pages - pagesBefore,
      visited: meter.pagesVisited,
      queued,
      requests,
      bytes,
      seconds: (performance.now() - this.startedAt) / 1000,
      end: queued === 0 ? 'finished' : options.signal?.aborted ? 'stopped' : limited,
      skipped: meter.skipped,
      failedSeeds: seedsFailed ? failed : failedSeeds,
      seedsFailed,
      revisitsFailed: options.settings.refresh && meter.pagesVisited === 0 && errors > 0 && !options.signal?.aborted,
      heldBack: this.heldBack,
    };
  }
}
