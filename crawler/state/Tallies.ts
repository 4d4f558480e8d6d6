import { hostOf, type UrlStatus } from '../../common/index.js';
import type { CrawlDatabase } from './CrawlDatabase.js';
import { isRevisit } from './HostQueues.js';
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

/** A total as one flat list, such as `pages` and `statuses.stored`, or the change of one. */
export type Counts = Partial<Record<string, number>>;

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

export function countsOf({ statuses, failures, ...plain }: TotalTally): Counts {
  const counts: Counts = { ...plain };
  for (const [group, named] of Object.entries({ statuses, failures }))
    for (const [name, count] of Object.entries(named)) counts[`${group}.${name}`] = count;
  return counts;
}

export function totalOf(counts: Counts): TotalTally {
  const { pages = 0, queued = 0, revisits = 0, sitemaps = 0 } = counts;
  const group = (prefix: string): Record<string, number> =>
    Object.fromEntries(
      Object.entries(counts).flatMap(([name, count]) =>
        count && name.startsWith(prefix) ? [[name.slice(prefix.length), count]] : [],
      ),
    );
  return { pages, queued, revisits, sitemaps, statuses: group('statuses.'), failures: group('failures.') };
}

export function sum(first: Counts, second: Counts, sign: 1 | -1): Counts {
  const counts = { ...first };
  for (const [name, count = 0] of Object.entries(second)) bump(counts, name, count * sign);
  return counts;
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
