import ipaddr from 'ipaddr.js';
import type { Context } from 'koa';
import QuickLRU from 'quick-lru';
import { HttpError } from '../http/HttpError.js';

const MINUTE_MS = 60_000;
const MAX_VISITORS = 50_000;

/** A token bucket for each visitor and route, kept in memory only. Typing thus never uses up the searches. */
export class RateLimit {
  private readonly buckets = new QuickLRU<string, { left: number; at: number }>({ maxSize: MAX_VISITORS });

  constructor(
    private readonly perMinute: number | undefined,
    private readonly now = (): number => performance.now(),
  ) {}

  count(http: Context, route: string): void {
    const { perMinute } = this;
    if (!perMinute) return;
    const [key, at] = [`${visitorOf(http.socket.remoteAddress ?? '')} ${route}`, this.now()];
    const last = this.buckets.get(key) ?? { left: perMinute, at };
    const left = Math.min(perMinute, last.left + ((at - last.at) * perMinute) / MINUTE_MS);
    if (left >= 1) return void this.buckets.set(key, { left: left - 1, at });
    const seconds = Math.ceil(((1 - left) * 60) / perMinute);
    http.set('Retry-After', String(seconds));
    throw new HttpError(
      429,
      'rate_limited',
      `There were too many requests from your address. Try again in ${seconds} s.`,
    );
  }
}

/** One IPv6 subscriber has a whole /64. */
function visitorOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  return ipaddr.process(address).toByteArray().slice(0, 8).join('.');
}
