import type { Sites } from '../plan/Sites.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import type { Tally } from '../../state/counts.js';
import { rulesOf } from '../scope/ScopeRules.js';

const WEB_BUDGET_SHARE = 0.1;
const UNLIMITED_WEB_BUDGET = 1000;

/** How many more pages the store, and each host, may get. */
export class PageLimits {
  constructor(
    private readonly store: CrawlStore,
    private readonly sites: Sites,
    private readonly maxPages: number,
  ) {}

  get room(): number {
    return (this.maxPages || Infinity) - this.store.tallies.total.pages;
  }

  /** The part of that room which no other crawler has been promised. */
  get ownRoom(): number {
    return Math.min(this.room, this.store.hostLeases.pageCeiling - this.store.tallies.total.pages);
  }

  roomOf(host: string): number {
    const { hostLeases, tallies, database } = this.store;
    const budget = this.budget(host);
    if (budget === 0) return Infinity;
    return budget - ((hostLeases.holds(host) ? tallies.of(host) : database.get<Tally>(`tally:${host}`))?.pages ?? 0);
  }

  hasWork(host: string): boolean {
    const { queued, revisits } = this.store.tallies.of(host);
    return revisits > 0 || (queued > 0 && this.room > 0 && this.roomOf(host) > 0);
  }

  hostsWithWork(): string[] {
    return [...this.store.tallies.byHost.keys()].filter((host) => this.hasWork(host));
  }

  private budget(host: string): number {
    const given = this.sites.budget(host);
    if (given !== undefined || !rulesOf(this.store).seeds.coversWeb) return given ?? 0;
    return Math.ceil(this.maxPages * WEB_BUDGET_SHARE) || UNLIMITED_WEB_BUDGET;
  }
}
