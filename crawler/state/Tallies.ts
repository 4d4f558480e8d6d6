import { hostOf } from '../../common/index.js';
import type { CrawlDatabase } from './CrawlDatabase.js';
import { isRevisit } from './HostQueues.js';
import { isParked, isSitemapKey, type UrlState } from './UrlState.js';
import { bump, type Counts, countsOf, sum, type Tally, totalOf, type TotalTally } from './counts.js';

const emptyTally = (): Tally => ({ pages: 0, queued: 0, revisits: 0, sitemaps: 0, statuses: {} });
const NO_URLS: Readonly<Tally> = emptyTally();

/** Counts of URL states, in all and by host, committed together with the states. */
export class Tallies {
  total: TotalTally;
  /** Of the hosts that this crawler holds. */
  readonly byHost = new Map<string, Tally>();
  private readonly changedHosts = new Set<string>();
  private committed: Counts;

  constructor(private readonly database: CrawlDatabase) {
    this.total = totalOf((this.committed = this.readTotal()));
  }

  async load(): Promise<void> {
    for await (const entries of this.database.scan<Tally>('tally:')) {
      for (const [host, tally] of entries) this.byHost.set(host, tally);
    }
    this.adoptTotal(this.readTotal());
  }

  /** Takes the committed total of all crawlers, and keeps this one's uncommitted changes on top of it. */
  adoptTotal(total: Counts): void {
    this.total = totalOf(sum(total, this.uncommitted(), 1));
    this.committed = total;
  }

  of(host: string): Readonly<Tally> {
    return this.byHost.get(host) ?? NO_URLS;
  }

  count(key: string, state: UrlState, step: 1 | -1): void {
    add(this.total, key, state, step);
    if (state.status === 'failed') bump(this.total.failures, (state.detail ?? '').split(':', 1)[0], step);
    // Links lead to far more hosts than are crawled.
    if (isParked(state.status) && !state.page && !state.queued) return;
    const host = hostOf(state.url);
    const tally = this.byHost.get(host) ?? emptyTally();
    this.byHost.set(host, tally);
    this.changedHosts.add(host);
    add(tally, key, state, step);
  }

  /** Gives the change of the total. */
  prepareCommit(): Counts {
    const change = this.uncommitted();
    this.committed = countsOf(this.total);
    this.database.put('tally', structuredClone(this.total));
    for (const host of this.changedHosts) {
      const tally = this.of(host);
      this.database.put(`tally:${host}`, { ...tally, statuses: { ...tally.statuses } });
    }
    this.changedHosts.clear();
    return change;
  }

  private readTotal(): Counts {
    return countsOf(this.database.getCommitted<TotalTally>('tally') ?? totalOf({}));
  }

  private uncommitted(): Counts {
    return sum(countsOf(this.total), this.committed, -1);
  }
}

function add(tally: Tally, key: string, state: UrlState, step: number): void {
  if (state.page) tally.pages += step;
  if (state.queued) tally.queued += step;
  if (state.queued && isRevisit(state.queued)) tally.revisits += step;
  if (isSitemapKey(key)) tally.sitemaps += step;
  bump(tally.statuses, state.status, step);
}
