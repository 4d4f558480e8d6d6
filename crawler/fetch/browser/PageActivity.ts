import type { Page, Request } from 'playwright-core';
import { FetchError } from '../FetchError.js';

/** A page that has content does not wait longer for an answer, since a long poll never gets one. */
const SLOW_ANSWER_MS = 5000;
/** A body that no script reads is never reported as finished. */
const DELIVERY_MS = 1000;
const SOCKET_SILENCE_MS = 300;
/** The same address, asked for more often than this, is a poll. */
const MAX_REPEATS = 3;

/** A poll often adds the time or a random number to its address. */
const timeless = (url: string): string => url.replace(/(?<==)(?:\d{10,}|0\.\d+)/g, '');

interface OpenRequest {
  isPoll: boolean;
  sentAt?: number;
}

/** Follows what a page is waiting for, and how much time it has had for itself. */
export class PageActivity {
  /** Grows whenever a request begins or ends. */
  events = 0;
  lastFailure?: FetchError;
  private readonly open = new Set<OpenRequest>();
  /** The page's own view: its requests, and when each was begun or answered. */
  private readonly undelivered = new Map<Request, number>();
  private readonly asked = new Map<string, number>();
  private heardAt = -Infinity;
  private spentMs = 0;
  private countedAt = performance.now();

  constructor(private readonly page: Page) {
    page.on('request', this.onProgress).on('response', this.onResponse);
    page.on('requestfinished', this.onEnd).on('requestfailed', this.onEnd);
  }

  /** The time so far, less that in which a request was waiting for its host's turn. */
  get ownMs(): number {
    const now = performance.now();
    if (![...this.open].some(({ sentAt, isPoll }) => sentAt === undefined && !isPoll))
      this.spentMs += now - this.countedAt;
    this.countedAt = now;
    return this.spentMs;
  }

  get awaitsSocket(): boolean {
    return performance.now() - this.heardAt < SOCKET_SILENCE_MS;
  }

  isLoading(isEmpty: boolean): boolean {
    const now = performance.now();
    return (
      [...this.open].some(({ isPoll, sentAt = now }) => isEmpty || (!isPoll && now - sentAt < SLOW_ANSWER_MS)) ||
      [...this.undelivered.values()].some((at) => now - at < DELIVERY_MS)
    );
  }

  heard(): void {
    this.heardAt = performance.now();
  }

  /** Notes a request while the crawler makes it. A failure gives undefined. */
  async during<Result>(url: string, request: (onSent: () => void) => Promise<Result>): Promise<Result | undefined> {
    const count = (this.asked.get(timeless(url)) ?? 0) + 1;
    const entry: OpenRequest = { isPoll: count > MAX_REPEATS };
    const change = (apply: () => unknown): void => {
      void this.ownMs;
      apply();
      if (!entry.isPoll) this.events++;
    };
    this.asked.set(timeless(url), count);
    change(() => this.open.add(entry));
    try {
      return await request(() => change(() => (entry.sentAt = performance.now())));
    } catch (error) {
      if (error instanceof FetchError) this.lastFailure = error;
      return undefined;
    } finally {
      change(() => this.open.delete(entry));
    }
  }

  stop(): void {
    this.page.off('request', this.onProgress).off('response', this.onResponse);
    this.page.off('requestfinished', this.onEnd).off('requestfailed', this.onEnd);
  }

  private readonly onProgress = (request: Request): void => {
    if ((this.asked.get(timeless(request.url())) ?? 0) <= MAX_REPEATS) this.undelivered.set(request, performance.now());
  };

  private readonly onResponse = (response: { request(): Request }): void => this.onProgress(response.request());

  private readonly onEnd = (request: Request): void => {
    if (this.undelivered.delete(request)) this.events++;
  };
}
