import type { CrawlOptions } from './CrawlOptions.js';
import { CrawlStopped } from './fetch/FetchError.js';
import { Fetching } from './Fetching.js';
import type { Parsers } from './parse/ParserPool.js';
import type { Sites } from './plan/Sites.js';
import { Revisions } from './refresh/Revisions.js';
import type { CrawlMeter } from './report/CrawlMeter.js';
import { PageLimits } from './schedule/PageLimits.js';
import { Scheduler } from './schedule/Scheduler.js';
import { TrapDetector } from './scope/TrapDetector.js';
import { Committer } from './store/Committer.js';
import type { CrawlStore } from './store/CrawlStore.js';
import type { FrontierEntry } from './store/HostQueues.js';
import { PageShelf } from './store/PageShelf.js';
import { ErrandRunner } from './team/ErrandRunner.js';
import { Teamwork } from './team/Teamwork.js';
import type { Admission } from './visit/Admission.js';
import { Recorder } from './visit/Recorder.js';
import { SeedRedirects } from './visit/SeedRedirects.js';
import { Visitor } from './visit/Visitor.js';

/** Works through the frontier: scheduler, network, parsers, recorder and commits, joined up. */
export class CrawlEngine {
  readonly limits: PageLimits;
  isStopped = false;
  private failure?: Error;
  private readonly fetching: Fetching;
  private readonly visitor: Visitor;
  private readonly committer: Committer;
  private readonly scheduler: Scheduler;
  private readonly teamwork?: Teamwork;

  constructor(
    options: CrawlOptions,
    private readonly store: CrawlStore,
    private readonly parsers: Parsers,
    sites: Sites,
    admission: Admission,
    meter: CrawlMeter,
  ) {
    const { settings } = options;
    const { gates, guard, getter, downloader } = (this.fetching = new Fetching(
      options,
      store,
      sites,
      admission,
      meter,
    ));
    this.limits = new PageLimits(store, sites, settings.maxPages);
    const notify = (notice: string): void => options.listener?.onNotice?.(notice);
    const shelf = new PageShelf(store);
    const revisions = new Revisions(store, shelf, settings.confirmRemovals);
    const recorder = new Recorder(
      store,
      shelf,
      revisions,
      admission,
      new TrapDetector(store.database, settings.trapLimit),
      notify,
    );
    const seedRedirects = new SeedRedirects(store, guard, notify);
    this.visitor = new Visitor(
      store,
      getter,
      this.parsers,
      admission,
      seedRedirects,
      recorder,
      this.limits,
      settings.maxRedirects,
    );
    this.committer = new Committer(
      store,
      () => this.scheduler.pump(),
      (error) => this.fail(error),
    );
    this.scheduler = new Scheduler(store, this.limits, settings.concurrency, {
      visit: (entry, onFetched) => this.visit(entry, onFetched),
      hasRoom: () => this.parsers.hasRoom && this.committer.hasRoom && !this.teamwork?.isBackedUp,
      isReady: (host) => downloader.refusesAtOnce(host) || gates.isReady(host),
      perHost: (host) => gates.pace(host).perHost,
      mayVisit: (host) => this.teamwork?.mayVisit(host) ?? true,
      waiting: () => gates.waiting,
    });
    gates.onFree = store.queues.onEntries = (host) => this.scheduler.wake(host);
    store.queues.onError = (error) => this.fail(error);
    if (!store.leases) return;
    store.leases.onLost = (error) => this.fail(error);
    const errands = new ErrandRunner(store, store.leases, admission, recorder, shelf, this.scheduler, this.fetching);
    this.teamwork = new Teamwork(store, this.scheduler, this.limits, errands, settings, (host) =>
      this.fetching.recallPace(host),
    );
  }

  /** Resolves, with everything committed, when no crawler can visit a URL any more or the engine was stopped. */
  async run(): Promise<void> {
    await this.store.commit();
    if (!this.teamwork) await this.scheduler.run();
    else if (!this.isStopped) await this.teamwork.run((error) => this.abandon(error));
    if (this.failure) throw this.failure;
    await this.store.commit();
  }

  /** URLs whose visits are cut short stay queued. */
  stop(): void {
    this.isStopped = true;
    this.teamwork?.stop();
    this.scheduler.stop();
    void this.fetching.close();
  }

  fail(error: unknown): void {
    this.failure ??= error as Error;
    this.stop();
  }

  async close(): Promise<void> {
    this.stop();
    await this.fetching.close();
  }

  private async visit(entry: FrontierEntry, onFetched: () => void): Promise<void> {
    try {
      await this.visitor.visit(entry, onFetched);
      this.committer.visitFinished(this.scheduler.activeVisits === 1);
    } catch (error) {
      if (!(error instanceof CrawlStopped)) this.abandon(error);
    }
  }

  /** What failed may be half recorded, and must not be committed so. */
  private abandon(error: unknown): void {
    this.store.abandon(this.failure ?? (error as Error));
    this.fail(error);
  }
}
