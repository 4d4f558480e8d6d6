import type { Sites } from '../plan/Sites.js';
import type { CrawlStore } from '../store/CrawlStore.js';
import { HostPace, now, type PaceMemory } from './HostPace.js';

const LAST_REQUEST = 'last-request';

/** Makes the pace of each host, so that its delay holds across a restart. */
export class Paces {
  private readonly lastRequestAt: number;

  /** The caller commits before the first request. */
  constructor(
    private readonly store: CrawlStore,
    private readonly sites: Sites,
  ) {
    this.lastRequestAt = Math.min(store.database.get<number>(LAST_REQUEST) ?? 0, now());
    // If this run is killed, the next must assume that any host was asked just before it started.
    store.database.put(LAST_REQUEST, Number.MAX_SAFE_INTEGER);
  }

  create(host: string): HostPace {
    const { database, rules } = this.store;
    const key = `pace:${host}`;
    const manners = this.sites.manners(rules.seeds.servingHost(host));
    return new HostPace(manners, this.lastRequestAt, database.get<PaceMemory>(key), (memory) =>
      database.put(key, memory),
    );
  }

  /** Call it after the last request. */
  close(): void {
    this.store.database.put(LAST_REQUEST, now());
  }
}
