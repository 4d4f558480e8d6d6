import type { Sites } from '../plan/Sites.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import { HostThrottle, now, plausiblePause, type ThrottleMemory } from './HostThrottle.js';
import { rulesOf } from '../scope/ScopeRules.js';

const NOTABLE_WAIT_MS = 5000;
const LAST_REQUEST = 'last-request';
const throttleKey = (host: string): string => `pace:${host}`;

/** Makes the throttle of each host, so that its delay holds across a restart. */
export class Throttles {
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

  create(host: string): HostThrottle {
    const { database, hostLeases } = this.store;
    const rules = rulesOf(this.store);
    const servingHost = rules.seeds.servingHost(host);
    const memory = this.memoryOf(host);
    if (this.sites.ignoresRobots(host) || this.sites.ignoresRobots(servingHost)) memory.crawlDelayMs = 0;
    const throttle = new HostThrottle(this.sites.manners(servingHost), this.lastRequestAt, memory, (changed) => {
      if (hostLeases.holds(host)) database.put(throttleKey(host), changed);
      else if (changed.notBefore > now()) hostLeases.send(host, { kind: 'pause', notBefore: changed.notBefore });
    });
    throttle.isOwnSite = rules.seeds.isOwnSite(host);
    const waitMs = throttle.readyAt - now();
    if (waitMs >= NOTABLE_WAIT_MS && throttle.awayUntil === undefined)
      this.notify(`Waiting ${Math.ceil(waitMs / 1000)} s for ${host}, since its delay holds from the last run.`);
    return throttle;
  }

  /** Gives what any crawler knows of a host. Its holder also keeps a pause that another was asked for. */
  recall(host: string, notBefore = 0): ThrottleMemory {
    const memory = this.memoryOf(host);
    if (plausiblePause(notBefore) <= memory.notBefore) return memory;
    this.store.database.put(throttleKey(host), { ...memory, notBefore });
    return { ...memory, notBefore };
  }

  private memoryOf(host: string): ThrottleMemory {
    const { crawlDelayMs = 0, notBefore = 0 } = this.store.database.get<ThrottleMemory>(throttleKey(host)) ?? {};
    return { crawlDelayMs, notBefore: plausiblePause(notBefore) };
  }

  /** Call it after the last request. */
  close(): void {
    this.store.database.put(LAST_REQUEST, now());
  }
}
