import type { Sites } from '../plan/Sites.js';
import type { CrawlStore } from '../store/CrawlStore.js';
import { HostPace, now, type PaceMemory } from './HostPace.js';

const NOTABLE_WAIT_MS = 5000;
const LAST_REQUEST = 'last-request';
const paceKey = (host: string): string => `pace:${host}`;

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
    const { database, rules, holdings } = this.store;
    const servingHost = rules.seeds.servingHost(host);
    const memory = this.memoryOf(host);
    if (this.sites.ignoresRobots(host) || this.sites.ignoresRobots(servingHost)) memory.crawlDelayMs = 0;
    const pace = new HostPace(this.sites.manners(servingHost), this.lastRequestAt, memory, (changed) => {
      if (holdings.holds(host)) database.put(paceKey(host), changed);
      else if (changed.notBefore > now()) holdings.send(host, { kind: 'pause', notBefore: changed.notBefore });
    });
    pace.isOwnSite = rules.seeds.isOwnSite(host);
    const waitMs = pace.readyAt - now();
    if (waitMs >= NOTABLE_WAIT_MS && pace.awayUntil === undefined)
      this.notify(`Waiting ${Math.ceil(waitMs / 1000)} s for ${host}, since its delay holds from the last run.`);
    return pace;
  }

  /** Gives what any crawler knows of a host. Its holder also keeps a pause that another was asked for. */
  recall(host: string, notBefore = 0): PaceMemory {
    const memory = this.memoryOf(host);
    if (notBefore <= memory.notBefore) return memory;
    this.store.database.put(paceKey(host), { ...memory, notBefore });
    return { ...memory, notBefore };
  }

  private memoryOf(host: string): PaceMemory {
    return { crawlDelayMs: 0, notBefore: 0, ...this.store.database.get<PaceMemory>(paceKey(host)) };
  }

  /** Call it after the last request. */
  close(): void {
    this.store.database.put(LAST_REQUEST, now());
  }
}
