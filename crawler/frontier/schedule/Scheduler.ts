import type { CrawlStore } from '../../state/CrawlStore.js';
import { type FrontierEntry, isRevisit } from '../../state/HostQueues.js';
import type { PageLimits } from './PageLimits.js';

/** What the scheduler needs to know of the work that it starts. */
export interface VisitRunner {
  /** Never rejects. Calls `onFetched` when it is done with the network. */
  visit(entry: FrontierEntry, onFetched: () => void): Promise<void>;
  /** False while the parsers or the disk are behind. */
  hasRoom(): boolean;
  /** Whether a request to the host would go out at once. If not, the runner calls `wake` later. */
  isReady(host: string): boolean;
  perHost(host: string): number;
  /** False for a host that another crawler has, or is to get. */
  mayVisit(host: string): boolean;
  /** Visits that only wait for their host's delay. */
  waiting(): number;
}

interface HostLoad {
  visits: number;
  fetching: number;
  /** Visits that may each add a page. */
  adding: number;
}

/** Decides which URL is visited next: hosts take turns, and hosts never visited go first. */
export class Scheduler {
  private readonly loads = new Map<string, HostLoad>();
  private readonly working = new Set<string>();
  private readonly newcomers = new Set<string>();
  /** Newcomers whose first URL is being read from disk. Each has a slot kept for it, so that no known host overtakes it. */
  private readonly arriving = new Set<string>();
  private readonly turns = new Set<string>();
  /** Hosts that wait to see whether the visits under way will use up the page limit. */
  private readonly held = new Set<string>();
  private fetching = 0;
  private adding = 0;
  private visits = 0;
  private isPumping = false;
  private isStopped = false;
  private finish?: () => void;

  constructor(
    private readonly store: CrawlStore,
    private readonly limits: PageLimits,
    private readonly concurrency: number,
    private readonly runner: VisitRunner,
  ) {}

  get activeVisits(): number {
    return this.visits;
  }

  /** Resolves when no URL can be visited any more, or after `stop` when the visits under way have ended. */
  run(): Promise<void> {
    return new Promise((resolve) => {
      for (const host of this.store.tallies.byHost.keys()) this.wake(host);
      this.finish = resolve;
      this.pump();
    });
  }

  stop(): void {
    this.isStopped = true;
    this.pump();
  }

  /** Visits under way that may each add a page. */
  get pagesInFlight(): number {
    return this.adding;
  }

  /** Whether the limits admit a page beside those. */
  hasRoomFor(host: string): boolean {
    return this.adding < this.limits.ownRoom && (this.loads.get(host)?.adding ?? 0) < this.limits.roomOf(host);
  }

  isVisiting(host: string): boolean {
    return (this.loads.get(host)?.visits ?? 0) > 0;
  }

  /** For a host that another crawler gets. */
  forget(host: string): void {
    this.loads.delete(host);
    this.wake(host);
  }

  wake(host: string): void {
    this.arriving.delete(host);
    if (this.hasWork(host)) {
      this.working.add(host);
      (this.loads.has(host) || this.store.tallies.of(host).pages > 0 ? this.turns : this.newcomers).add(host);
    } else {
      this.working.delete(host);
    }
    this.pump();
  }

  pump(): void {
    if (!this.finish || this.isPumping) return;
    this.isPumping = true;
    while (!this.isStopped && this.hasFreeSlot && this.runner.hasRoom()) {
      const newcomer = takeFirst(this.newcomers);
      const host = newcomer ?? takeFirst(this.turns);
      if (host === undefined) break;
      if (this.startVisit(host)) this.turns.add(host);
      else if (host === newcomer && this.store.queues.isLoading(host)) this.arriving.add(host);
    }
    this.isPumping = false;
    if (this.visits > 0 || (!this.isStopped && this.isAnyWorkLeft())) return;
    this.finish();
    this.finish = undefined;
  }

  private get hasFreeSlot(): boolean {
    return this.fetching + this.arriving.size - this.runner.waiting() < this.concurrency;
  }

  private startVisit(host: string): boolean {
    const load = this.loads.get(host) ?? { visits: 0, fetching: 0, adding: 0 };
    // No host gets more than its share of the slots, so a slow one cannot hold them all.
    const share = Math.max(1, Math.floor(this.concurrency / this.working.size));
    if (
      !this.hasWork(host) ||
      load.fetching >= Math.min(share, this.runner.perHost(host)) ||
      !this.runner.isReady(host)
    )
      return false;
    const entry = this.store.queues.peek(host);
    if (!entry) return false;
    const adds = isRevisit(entry.queueKey) ? 0 : 1;
    if (adds > 0 && !this.mayAddPage(host, load)) return false;
    this.loads.set(host, load);
    this.store.queues.take(entry);
    void this.runVisit(host, load, entry, adds);
    return true;
  }

  private mayAddPage(host: string, load: HostLoad): boolean {
    const room = this.limits.ownRoom;
    if (room > 0 && this.adding >= room) this.held.add(host);
    // As the limit nears, hosts go in ever smaller steps, so that the first to answer does not get all that is left.
    const step = this.working.size > 1 ? Math.ceil(room / (2 * this.working.size)) : room;
    return this.adding < room && load.adding < Math.min(step, this.limits.roomOf(host));
  }

  private async runVisit(host: string, load: HostLoad, entry: FrontierEntry, adds: number): Promise<void> {
    let isFetching = true;
    const onFetched = (): void => {
      if (!isFetching) return;
      isFetching = false;
      load.fetching--;
      this.fetching--;
      this.wake(host);
    };
    load.fetching++;
    this.fetching++;
    load.adding += adds;
    this.adding += adds;
    load.visits++;
    this.visits++;
    await this.runner.visit(entry, onFetched);
    onFetched();
    load.adding -= adds;
    this.adding -= adds;
    load.visits--;
    this.visits--;
    for (let heldHost; (heldHost = takeFirst(this.held)) !== undefined;) this.turns.add(heldHost);
    this.wake(host);
  }

  private hasWork(host: string): boolean {
    return this.runner.mayVisit(host) && this.limits.hasWork(host);
  }

  private isAnyWorkLeft(): boolean {
    for (const host of this.working) {
      if (this.hasWork(host)) return true;
      this.working.delete(host);
    }
    return false;
  }
}

function takeFirst(hosts: Set<string>): string | undefined {
  if (hosts.size === 0) return undefined;
  const first = hosts.values().next().value as string;
  hosts.delete(first);
  return first;
}
