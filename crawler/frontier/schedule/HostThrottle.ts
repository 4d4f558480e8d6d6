import type { Manners } from '../plan/Sites.js';

const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 30_000;
const SLOW_ANSWER_MS = 1000;
/** A host that asks for a longer pause is left for a later run. */
const MAX_WAIT_MS = 120_000;
const MAX_RETRY_AFTER_MS = 24 * 3600_000;
const CLOCK_SKEW_MS = 60_000;

const TIME_ORIGIN = performance.timeOrigin;

/** Milliseconds since 1970, but never jumping when the system's clock is set. */
export const now = (): number => TIME_ORIGIN + performance.now();

/** A pause that ends later than any that Dowser grants was noted by a clock that was wrong, and says nothing. */
export const plausiblePause = (notBefore: number): number =>
  notBefore - now() > MAX_RETRY_AFTER_MS + CLOCK_SKEW_MS ? 0 : notBefore;

/** What must hold across a restart. */
export interface ThrottleMemory {
  crawlDelayMs: number;
  notBefore: number;
}

/** When one host may next be asked. */
export class HostThrottle {
  readonly perHost: number;
  /** The user's own sites are waited for, however long their Crawl-delay. */
  isOwnSite = true;
  private readonly crawlDelays = new Map<string, number>();
  private backoffMs = 0;
  private backedOffAt = 0;
  private restUntil = 0;

  constructor(
    private readonly manners: Manners,
    private lastStart: number,
    private memory: ThrottleMemory = { crawlDelayMs: 0, notBefore: 0 },
    private readonly remember: (memory: ThrottleMemory) => void = () => {},
  ) {
    this.perHost = manners.perHost;
  }

  /** From the start of one request to the start of the next. */
  get intervalMs(): number {
    return Math.max(this.manners.delayMs, this.memory.crawlDelayMs, this.backoffMs);
  }

  get readyAt(): number {
    return Math.max(this.lastStart + this.intervalMs, this.restUntil, this.memory.notBefore);
  }

  /** The time that the host asked not to be disturbed before, if that is too far off to wait for. */
  get awayUntil(): number | undefined {
    const until = Math.max(this.memory.notBefore, this.isOwnSite ? 0 : this.lastStart + this.memory.crawlDelayMs);
    return until - now() > MAX_WAIT_MS ? until : undefined;
  }

  /** A host has a robots.txt for http and one for https, and the longer delay holds. */
  setCrawlDelay(origin: string, seconds: number): void {
    const crawlDelayMs = 1000 * Math.max(...this.crawlDelays.set(origin, seconds).values());
    if (crawlDelayMs !== this.memory.crawlDelayMs) this.update({ crawlDelayMs });
  }

  /** How much longer the host needs its rest, as far as anyone would wait for that. */
  get restMs(): number {
    return Math.min(Math.max(this.restUntil, this.memory.notBefore) - now(), MAX_WAIT_MS);
  }

  /** How much longer the pause lasts that it asked for. */
  get pauseMs(): number {
    return this.memory.notBefore - now();
  }

  /** Takes on a pause that the host asked of another crawler. */
  recall({ notBefore }: ThrottleMemory): void {
    if (notBefore > this.memory.notBefore) this.memory = { ...this.memory, notBefore };
  }

  started(): void {
    this.lastStart = now();
  }

  /** A slow answer earns a host that is treated politely a rest as long as the answer took. */
  answered(waitedMs: number): void {
    this.backoffMs = this.backoffMs > FIRST_BACKOFF_MS / 4 ? this.backoffMs / 2 : 0;
    if (waitedMs > SLOW_ANSWER_MS && this.intervalMs > 0) this.restUntil = now() + Math.min(waitedMs, MAX_BACKOFF_MS);
  }

  /** Requests that were in flight together count as one sign of overload. */
  overloaded(requestStart: number, retryAfterMs = 0): void {
    if (requestStart >= this.backedOffAt) {
      this.backoffMs = Math.min(Math.max(2 * this.intervalMs, FIRST_BACKOFF_MS), MAX_BACKOFF_MS);
      this.backedOffAt = now();
    }
    this.restUntil = now() + this.backoffMs;
    const notBefore = now() + Math.min(retryAfterMs, MAX_RETRY_AFTER_MS);
    if (retryAfterMs > 0 && notBefore > this.memory.notBefore) this.update({ notBefore });
  }

  private update(changes: Partial<ThrottleMemory>): void {
    this.memory = { ...this.memory, ...changes };
    this.remember(this.memory);
  }
}
