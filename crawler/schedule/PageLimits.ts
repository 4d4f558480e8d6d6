import type { Sites } from '../plan/Sites.js';
import type { CrawlStore } from '../store/CrawlStore.js';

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

  roomOf(host: string): number {
    return (this.budget(host) || Infinity) - this.store.tallies.of(host).pages;
  }

  hasRoomForQueued(): boolean {
    return (
      this.room > 0 && [...this.store.tallies.byHost].some(([host, { queued }]) => queued > 0 && this.roomOf(host) > 0)
    );
  }

  private budget(host: string): number {
    const given = this.sites.budget(host);
    if (given !== undefined || !this.store.rules.seeds.coversWeb) return given ?? 0;
    return Math.ceil(this.maxPages * WEB_BUDGET_SHARE) || UNLIMITED_WEB_BUDGET;
  }
}
