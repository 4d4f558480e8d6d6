import { LeaseCoordinator } from '../cluster/LeaseCoordinator.js';
import { MessageHandler } from '../cluster/MessageHandler.js';
import { CrawlStopped } from '../fetch/FetchError.js';
import { Scheduler } from '../frontier/schedule/Scheduler.js';
import { Committer } from '../state/Committer.js';
import type { FrontierEntry } from '../state/HostQueues.js';
import type { CrawlParts } from './assemble.js';

/** Works through the frontier: has the scheduler start visits, and commits what they record. */
export class CrawlEngine {
  isStopped = false;
  private failure?: Error;
  private readonly committer: Committer;
  private readonly scheduler: Scheduler;
  private readonly coordinator?: LeaseCoordinator;

  constructor(private readonly parts: CrawlParts) {
    const { store, settings, limits, parsers, network } = parts;
    const { gates, downloader } = network;
    this.committer = new Committer(
      store,
      () => this.scheduler.pump(),
      (error) => this.fail(error),
    );
    const scheduler = (this.scheduler = new Scheduler(store, limits, settings.concurrency, {
      visit: (entry, onFetched) => this.visit(entry, onFetched),
      hasRoom: () => parsers.hasRoom && this.committer.hasRoom && !this.coordinator?.isBackedUp,
      isReady: (host) => downloader.refusesAtOnce(host) || gates.isReady(host),
      perHost: (host) => gates.throttle(host).perHost,
      mayVisit: (host) => this.coordinator?.mayVisit(host) ?? true,
      waiting: () => gates.waiting,
    }));
    gates.onFree = store.queues.onEntries = (host) => scheduler.wake(host);
    store.queues.onError = (error) => this.fail(error);
    const { leases } = store;
    if (!leases) return;
    leases.onLost = (error) => this.fail(error);
    const pause = (host: string, notBefore?: number): void => network.recallThrottle(host, notBefore);
    const messages = new MessageHandler({ ...parts, leases, scheduler, pause });
    this.coordinator = new LeaseCoordinator(store, scheduler, limits, messages, settings, pause);
  }

  /** Resolves, with everything committed, when no crawler can visit a URL any more or the engine was stopped. */
  async run(): Promise<void> {
    const { store } = this.parts;
    await store.commit();
    if (!this.coordinator) await this.scheduler.run();
    else if (!this.isStopped) await this.coordinator.run((error) => this.abandon(error));
    if (this.failure) throw this.failure;
    await store.commit();
  }

  /** URLs whose visits are cut short stay queued. */
  stop(): void {
    this.isStopped = true;
    this.coordinator?.stop();
    this.scheduler.stop();
    void this.parts.network.close();
  }

  fail(error: unknown): void {
    this.failure ??= error as Error;
    this.stop();
  }

  async close(): Promise<void> {
    this.stop();
    await this.parts.network.close();
  }

  private async visit(entry: FrontierEntry, onFetched: () => void): Promise<void> {
    try {
      await this.parts.pipeline.visit(entry, onFetched);
      this.committer.visitFinished(this.scheduler.activeVisits === 1);
    } catch (error) {
      if (!(error instanceof CrawlStopped)) this.abandon(error);
    }
  }

  /** What failed may be half recorded, and must not be committed so. */
  private abandon(error: unknown): void {
    this.parts.store.abandon(this.failure ?? (error as Error));
    this.fail(error);
  }
}
