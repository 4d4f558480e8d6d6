import type { Sites } from '../plan/Sites.js';
import type { CrawlStore } from '../store/CrawlStore.js';
import { HostPace, now, type PaceMemory } from './HostPace.js';

const NOTABLE_WAIT_MS = 5000;
const LAST_REQUEST = 'last-request';

/** Makes the pace of each host, so that its delay holds across a restart. */
export class Paces {
  private readonly lastRequestAt: number;

  /** The caller commits before the first request. */
  constructor(
    private readonly store: CrawlStore,
    private readonly sites: Sites,
    private readonly notify: (notice: string) => void,
  ) {
    this.lastRequestAt = Math.min(store.database.get<number>(LAST_REQUEST) ?? 0, now());
    // If this run is killed, the next must assume that any host was asked just before it started.
    store.database.put(LAST_REQUEST, Number.MAX_SAFE_INTEGER);
  }

  create(host: string): HostPace {
    const { database, rules } = this.store;
    const key = `pace:${host}`;
    const servingHost = rules.seeds.servingHost(host);
    const memory = { crawlDelayMs: 0, notBefore: 0, ...database.get<PaceMemory>(key) };
    if (this.sites.ignoresRobots(host) || this.sites.ignoresRobots(servingHost)) memory.crawlDelayMs = 0;
    const pace = new HostPace(this.sites.manners(servingHost), this.lastRequestAt, memory, (changed) =>
      database.put(key, changed),
    );
    pace.isOwnSite = rules.seeds.isOwnSite(host);
    const waitMs = pace.readyAt - now();
    if (waitMs >= NOTABLE_WAIT_MS && pace.awayUntil === undefined)
      this.notify(`Waiting ${Math.ceil(waitMs / 1000)} s for ${host}, since its delay holds from the last run.`);
    return pace;
  }

  /** Call it after the last request. */
  close(): void {
    this.store.database.put(LAST_REQUEST, now());
  }
}
