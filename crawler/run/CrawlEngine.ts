import type { CrawlOptions } from './CrawlOptions.js';
import { CrawlStopped } from '../fetch/FetchError.js';
import { Network } from './Network.js';
import type { Parsers } from '../pipeline/parse/ParserPool.js';
import type { Sites } from '../frontier/plan/Sites.js';
import { Revisions } from '../pipeline/review/Revisions.js';
import type { CrawlMeter } from '../report/CrawlMeter.js';
import { PageLimits } from '../frontier/schedule/PageLimits.js';
import { Scheduler } from '../frontier/schedule/Scheduler.js';
import { TrapDetector } from '../frontier/scope/TrapDetector.js';
import { Committer } from '../state/Committer.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import type { FrontierEntry } from '../state/HostQueues.js';
import { Deduplicator } from '../pipeline/record/Deduplicator.js';
import { MessageHandler } from '../cluster/MessageHandler.js';
import { LeaseCoordinator } from '../cluster/LeaseCoordinator.js';
import type { Admission } from '../frontier/Admission.js';
import { Recorder } from '../pipeline/record/Recorder.js';
import { SeedRedirects } from '../pipeline/request/SeedRedirects.js';
import { Visitor } from '../pipeline/VisitPipeline.js';

/** Works through the frontier: scheduler, network, parsers, recorder and commits, joined up. */
export class CrawlEngine {
  readonly limits: PageLimits;
  isStopped = false;
  private failure?: Error;
  private readonly fetching: Network;
  private readonly visitor: Visitor;
  private readonly committer: Committer;
  private readonly scheduler: Scheduler;
  private readonly coordinator?: LeaseCoordinator;

  constructor(
    options: CrawlOptions,
    private readonly store: CrawlStore,
    private readonly parsers: Parsers,
    sites: Sites,
    admission: Admission,
    meter: CrawlMeter,
  ) {
    const { settings } = options;
    const { gates, guard, getter, downloader } = (this.fetching = new Network(options, store, sites, admission, meter));
    this.limits = new PageLimits(store, sites, settings.maxPages);
    const notify = (notice: string): void => options.listener?.onNotice?.(notice);
    const deduplicator = new Deduplicator(store);
    const revisions = new Revisions(store, deduplicator, settings.confirmRemovals);
    const recorder = new Recorder(
      store,
      deduplicator,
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
      hasRoom: () => this.parsers.hasRoom && this.committer.hasRoom && !this.coordinator?.isBackedUp,
      isReady: (host) => downloader.refusesAtOnce(host) || gates.isReady(host),
      perHost: (host) => gates.throttle(host).perHost,
      mayVisit: (host) => this.coordinator?.mayVisit(host) ?? true,
      waiting: () => gates.waiting,
    });
    gates.onFree = store.queues.onEntries = (host) => this.scheduler.wake(host);
    store.queues.onError = (error) => this.fail(error);
    if (!store.leases) return;
    store.leases.onLost = (error) => this.fail(error);
    const messages = new MessageHandler(
      store,
      store.leases,
      admission,
      recorder,
      deduplicator,
      this.scheduler,
      this.fetching,
    );
    this.coordinator = new LeaseCoordinator(store, this.scheduler, this.limits, messages, settings, (host) =>
      this.fetching.recallThrottle(host),
    );
  }

  /** Resolves, with everything committed, when no crawler can visit a URL any more or the engine was stopped. */
  async run(): Promise<void> {
    await this.store.commit();
    if (!this.coordinator) await this.scheduler.run();
    else if (!this.isStopped) await this.coordinator.run((error) => this.abandon(error));
    if (this.failure) throw this.failure;
    await this.store.commit();
  }

  /** URLs whose visits are cut short stay queued. */
  stop(): void {
    this.isStopped = true;
    this.coordinator?.stop();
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
