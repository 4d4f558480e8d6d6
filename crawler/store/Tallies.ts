import { hostOf, type UrlStatus } from '../../common/index.js';
import type { CrawlDatabase } from './CrawlDatabase.js';
import { isRevisit } from './Frontier.js';
import { isParked, isSitemapKey, type UrlState } from './UrlState.js';

export interface Tally {
  pages: number;
  queued: number;
  /** The stored pages among those queued. */
  revisits: number;
  sitemaps: number;
  /** URLs by what last happened to them. */
  statuses: Partial<Record<UrlStatus, number>>;
}

export interface TotalTally extends Tally {
  /** Failed URLs by the kind of their failure. */
  failures: Record<string, number>;
}

const emptyTally = (): Tally => ({ pages: 0, queued: 0, revisits: 0, sitemaps: 0, statuses: {} });
const NO_URLS: Readonly<Tally> = emptyTally();

/** Counts of URL states, in all and by host, committed together with the states. */
export class Tallies {
  readonly total: TotalTally;
  readonly byHost = new Map<string, Tally>();
  private readonly changedHosts = new Set<string>();

  private constructor(private readonly database: CrawlDatabase) {
    this.total = database.get<TotalTally>('tally') ?? { ...emptyTally(), failures: {} };
  }

  static async load(database: CrawlDatabase): Promise<Tallies> {
    const tallies = new Tallies(database);
    for await (const entries of database.scan<Tally>('tally:')) {
      for (const [host, tally] of entries) tallies.byHost.set(host, tally);
    }
    return tallies;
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

  prepareCommit(): void {
    this.database.put('tally', structuredClone(this.total));
    for (const host of this.changedHosts) {
      const tally = this.of(host);
      this.database.put(`tally:${host}`, { ...tally, statuses: { ...tally.statuses } });
    }
    this.changedHosts.clear();
  }
}

function add(tally: Tally, key: string, state: UrlState, step: number): void {
  if (state.page) tally.pages += step;
  if (state.queued) tally.queued += step;
  if (state.queued && isRevisit(state.queued)) tally.revisits += step;
  if (isSitemapKey(key)) tally.sitemaps += step;
  bump(tally.statuses, state.status, step);
}

function bump(counts: Partial<Record<string, number>>, name: string, step: number): void {
  counts[name] = (counts[name] ?? 0) + step;
  if (counts[name] === 0) delete counts[name];
}
