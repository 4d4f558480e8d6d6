import { setTimeout as sleep } from 'node:timers/promises';
import { allOver } from '../../common/index.js';
import type { LeaseNews } from '../state/StateStore.js';
import type { PageLimits } from '../frontier/schedule/PageLimits.js';
import type { Scheduler } from '../frontier/schedule/Scheduler.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import type { MessageHandler } from './MessageHandler.js';

const POLL_MS = 40;
/** A polite host keeps a request slot busy for a small part of the time. */
const HOSTS_PER_SLOT = 32;
/** The number of hosts with work wavers, and each handover costs a request for robots.txt. */
const SURPLUS_PATIENCE_MS = 500;
/** With more hosts than all crawlers can hold, each makes room for another after this long. */
const STINT_MS = 60_000;

export interface LeaseSettings {
  concurrency: number;
  maxPages: number;
}

/** Keeps one crawler supplied with its share of the hosts, and gives back those that it is done with. */
export class LeaseCoordinator {
  /** No new visit begins while the subscribers of the page topic are far behind. */
  isBackedUp = false;
  /** Hosts that go back as soon as their visits have ended. */
  private readonly leaving = new Set<string>();
  private readonly mostHosts: number;
  private surplusSince = Infinity;
  private isStopped = false;

  constructor(
    private readonly store: CrawlStore,
    private readonly scheduler: Scheduler,
    private readonly limits: PageLimits,
    private readonly messages: MessageHandler,
    private readonly settings: LeaseSettings,
    private readonly onLeased: (host: string) => void,
  ) {
    this.mostHosts = settings.concurrency * HOSTS_PER_SLOT;
  }

  mayVisit(host: string): boolean {
    return this.store.hostLeases.hosts.has(host) && !this.leaving.has(host);
  }

  /** Resolves when no crawler has any work, and this one is alone; or after `stop`, when its visits have ended. */
  async run(onError: (error: unknown) => void): Promise<void> {
    const { store, scheduler, mostHosts } = this;
    let visiting: Promise<unknown> | undefined;
    let fairAllowance = 0;
    try {
      await store.share(this.limits.hostsWithWork());
      for (let mailRead = new Map<string, string>(); !this.isStopped;) {
        const released = this.releaseIdleHosts();
        const needed = store.tallies.total.pages + Math.max(scheduler.pagesInFlight, fairAllowance);
        store.hostLeases.pageCeiling = Math.min(store.hostLeases.pageCeiling, needed);
        const news = await store.poll({ released, mailRead, mostHosts, maxPages: this.settings.maxPages });
        if (news.isAlone) break;
        [this.isBackedUp, fairAllowance] = [news.isBackedUp, news.fairAllowance];
        for (const host of news.leased.keys()) this.onLeased(host);
        mailRead = await this.readMail(news.mail);
        this.chooseLeavers(news);
        for (const host of store.hostLeases.hosts.keys()) scheduler.wake(host);
        visiting ??= scheduler.run().then(() => (visiting = undefined));
        if (news.mail.size === 0) await sleep(POLL_MS);
      }
    } catch (error) {
      onError(error);
    }
    await visiting;
  }

  stop(): void {
    this.isStopped = true;
  }

  private releaseIdleHosts(): Map<string, boolean> {
    const { hosts } = this.store.hostLeases;
    const released = new Map<string, boolean>();
    for (const host of hosts.keys()) {
      const hasWork = this.limits.hasWork(host);
      if (this.scheduler.isVisiting(host) || (hasWork && !this.leaving.has(host))) continue;
      released.set(host, hasWork);
      hosts.delete(host);
      this.leaving.delete(host);
      this.scheduler.forget(host);
    }
    return released;
  }

  private async readMail(mail: ReadonlyMap<string, string>): Promise<Map<string, string>> {
    const entries = [...mail];
    const areRead = await allOver(entries.map(([host]) => this.messages.run(host)));
    return new Map(entries.filter((_, at) => areRead[at]));
  }

  private chooseLeavers({ share, waiting }: LeaseNews): void {
    const now = performance.now();
    const { hosts } = this.store.hostLeases;
    const staying = [...hosts].filter(([host]) => !this.leaving.has(host) && this.limits.hasWork(host));
    this.surplusSince = staying.length > share ? Math.min(this.surplusSince, now) : Infinity;
    const mustShed = share === 0 || now - this.surplusSince >= SURPLUS_PATIENCE_MS;
    const overdue = hosts.size >= this.mostHosts ? staying.filter(([, since]) => now - since >= STINT_MS).length : 0;
    const count = Math.max(mustShed ? staying.length - share : 0, Math.min(overdue, waiting - this.leaving.size));
    for (const [host] of staying.slice(0, Math.max(0, count))) this.leaving.add(host);
    // A host that has no work now may get some from a visit that is under way.
    if (share === 0) for (const host of hosts.keys()) this.leaving.add(host);
  }
}
