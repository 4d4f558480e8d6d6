import { setTimeout as sleep } from 'node:timers/promises';
import { StatusPublisher } from '../report/StatusPublisher.js';
import type { Seed } from '../state/CrawlPlan.js';
import { REFRESHED_AT_KEY } from '../state/PublishedStatus.js';
import type { CrawlSummary } from '../report/CrawlSummary.js';
import type { CrawlParts } from './assemble.js';
import { CrawlEngine } from './CrawlEngine.js';
import { queueSeeds } from './queueSeeds.js';
import { queueRevisits } from './requeueing.js';
import { type RunRecord, summarise } from './summarise.js';
import { type RefreshKind, refreshKindOf } from '../../common/index.js';

const TICK_MS = 250;
const TICKS_PER_STATUS = 4;

/** A crawler's work on an open store. All but the visits is done while it is alone. */
export class CrawlRun {
  private readonly status: StatusPublisher;
  private readonly engine: CrawlEngine;

  constructor(
    private readonly parts: CrawlParts,
    private readonly record: RunRecord,
  ) {
    this.status = new StatusPublisher(parts.store);
    this.engine = new CrawlEngine(parts);
  }

  async run(): Promise<CrawlSummary> {
    const { engine } = this;
    const { store, options, meter } = this.parts;
    const stop = (): void => engine.stop();
    const finished = new AbortController();
    let watching;
    try {
      options.signal?.addEventListener('abort', stop);
      if (options.signal?.aborted) stop();
      await this.status.adoptLastRefresh();
      await this.serveInbox();
      watching = this.watch(finished.signal).catch((error) => engine.fail(error));
      if (store.hostLeases.isAlone) this.record.triedSeeds = await this.begin(refreshKindOf(options.settings));
      await this.work();
    } finally {
      options.signal?.removeEventListener('abort', stop);
      finished.abort();
      await Promise.all([watching, engine.close()]);
    }
    await store.commit();
    await this.status.publish(meter.progress(), false);
    return summarise(this.parts, this.record);
  }

  private async begin(wanted?: RefreshKind): Promise<Seed[]> {
    const { store, housekeeper, quickRound, admission } = this.parts;
    store.setPending({ begin: true });
    await housekeeper.beginRun(wanted === 'full');
    await quickRound.begin(wanted === 'quick');
    const triedSeeds = await queueSeeds(store, admission);
    queueRevisits(store, admission, this.parts.options.revisit ?? []);
    store.setPending({ begin: undefined });
    await housekeeper.catchUp();
    await store.commit();
    return triedSeeds;
  }

  private async work(): Promise<void> {
    const { engine } = this;
    const { store, housekeeper, quickRound, limits, loginCheck, sites } = this.parts;
    // What an earlier run held back has been reported then, unless this one has asked for those pages again.
    const reportsHeldBack =
      (store.pending.refresh ?? store.pending.quick) !== undefined || store.tallies.total.revisits > 0;
    for (let hasMore = true; hasMore;) {
      await engine.run();
      if (engine.isStopped) return;
      if (store.pending.begin) {
        // Another crawler has died, perhaps as it began.
        await this.begin();
        continue;
      }
      if ((await housekeeper.catchUp()) || (await quickRound.goOn())) continue;
      if (sites.loginOrigins.length > 0 && (await loginCheck.probe())) continue;
      if (store.tallies.total.revisits === 0) await this.review(reportsHeldBack);
      hasMore = (await housekeeper.catchUp()) || limits.hostsWithWork().length > 0;
    }
    if (sites.loginOrigins.length > 0) this.record.failedLogins = await loginCheck.failedLogins();
    if (store.pending.reclaim) await store.reclaimSpace();
    await store.tidy();
  }

  private async review(reportsHeldBack: boolean): Promise<void> {
    const { record } = this;
    const { store, review } = this.parts;
    const { heldBack, turnedPrivate } = await review.review();
    record.turnedPrivate += turnedPrivate;
    for (const held of reportsHeldBack ? heldBack : [])
      if (!record.heldBack.some(({ host, reason }) => host === held.host && reason === held.reason))
        record.heldBack.push(held);
    if (store.pending.refresh || !store.database.get(REFRESHED_AT_KEY))
      store.database.put(REFRESHED_AT_KEY, Date.now());
    store.setPending({ refresh: undefined, quick: undefined });
  }

  private async watch(finished: AbortSignal): Promise<void> {
    const { meter, options } = this.parts;
    for (let tick = 0; !finished.aborted; tick++) {
      const progress = meter.progress();
      if (tick > 0) options.listener?.onProgress?.(progress);
      if (tick % TICKS_PER_STATUS === 0) await this.status.publish(progress, true);
      if (await this.serveInbox()) await this.status.publish(meter.progress(), true);
      this.noticeMissingLogins();
      await sleep(TICK_MS, undefined, { signal: finished }).catch(() => undefined);
    }
  }

  /** Logins are never stored, so one that another crawler brings cannot reach this one. */
  private noticeMissingLogins(): void {
    const { store, sites, options } = this.parts;
    for (const origin of store.plan.loginOrigins ?? []) {
      if (sites.login(origin) || this.record.missingLogins.has(origin)) continue;
      this.record.missingLogins.add(origin);
      options.listener?.onNotice?.(
        `Another crawler has a login for ${origin}, and this one has none. Put that login into its settings file; until then it cannot fetch the pages behind it.`,
      );
    }
  }

  private async serveInbox(): Promise<boolean> {
    const { store, remover } = this.parts;
    return (await store.backend.inbox?.serve((request) => remover.apply(request))) ?? false;
  }
}
