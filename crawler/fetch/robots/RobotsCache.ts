import QuickLRU from 'quick-lru';
import {
  cleanUrl,
  errorMessage,
  hostOf,
  originOf,
  parseWebUrl,
  ROBOT_NAME,
  targetOf,
  withoutRoute,
} from '../../../common/index.js';
import type { AddressGuard } from '../AddressGuard.js';
import { decodeContent } from '../contentCoding.js';
import { FetchError } from '../FetchError.js';
import { type FetchResponse, headerValues, isSuccess, redirectLocation } from '../Fetcher.js';
import type { Source } from '../Sources.js';
import { hostnameOf, registrableDomain } from '../../frontier/urls/hosts.js';
import { type RobotsRule, RobotsRules } from './RobotsRules.js';
import { now } from '../../frontier/schedule/HostThrottle.js';
import { isSignInAddress } from '../../frontier/urls/signInAddresses.js';

const LIFETIME_MS = 24 * 3600_000;
const UNREACHABLE_LIFETIME_MS = 10 * 60_000;
const MAX_REDIRECTS = 5;
const MAX_ORIGINS = 10_000;
const MAX_DECOMPRESSED_BYTES = 20 << 20;
const NO_RULES = new RobotsRules(new Uint8Array(), ROBOT_NAME);
/** The same, from a site that answered 401 or 403. */
const REFUSED = new RobotsRules(new Uint8Array(), ROBOT_NAME);

const cacheKey = ({ isFolder, url }: Source): string => (isFolder ? 'folder ' : '') + originOf(url);

interface Cached {
  result: Promise<RobotsRules | FetchError>;
  expiresAt: number;
}

/** Fetches the robots.txt of each origin, as RFC 9309 says, and keeps it for a day. */
export class RobotsCache {
  private readonly byOrigin = new QuickLRU<string, Cached>({ maxSize: MAX_ORIGINS });

  constructor(
    private readonly guard: Pick<AddressGuard, 'isPrivate'>,
    private readonly maxBytes: number,
    private readonly clock: () => number = now,
  ) {}

  /** `onLoaded` hears of each fresh copy before any page is judged by it. Throws FetchError while the file is unreachable. */
  async forbiddingRule(source: Source, onLoaded: (rules: RobotsRules) => void): Promise<RobotsRule | undefined> {
    const name = cacheKey(source);
    let cached = this.byOrigin.get(name);
    if (!cached || cached.expiresAt <= this.clock())
      this.byOrigin.set(name, (cached = this.reload(source, onLoaded, cached)));
    const result = await cached.result;
    if (result instanceof FetchError) throw result;
    return result.forbiddingRule(targetOf(withoutRoute(source.url)));
  }

  /** Whether the site would not show its robots.txt to the crawler. */
  async wasRefused(source: Source): Promise<boolean> {
    return (await this.byOrigin.get(cacheKey(source))?.result) === REFUSED;
  }

  private reload(source: Source, onLoaded: (rules: RobotsRules) => void, expired?: Cached): Cached {
    const loaded = (rules: RobotsRules): RobotsRules => {
      cached.expiresAt = this.clock() + LIFETIME_MS;
      onLoaded(rules);
      return rules;
    };
    const failed = async (error: Error): Promise<RobotsRules | FetchError> => {
      if (!(error instanceof FetchError)) throw error;
      cached.expiresAt = this.clock() + UNREACHABLE_LIFETIME_MS;
      const older = await expired?.result;
      return older instanceof RobotsRules ? older : error;
    };
    const cached: Cached = { expiresAt: Infinity, result: this.fetchRules(source).then(loaded, failed) };
    return cached;
  }

  private async fetchRules(source: Source): Promise<RobotsRules> {
    const ownHost = hostOf(source.url);
    let url = `${originOf(source.url)}/robots.txt`;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      // A private site that has moved within its domain redirects its robots.txt before its seed has joined the new host.
      const hasMoved =
        redirects > 0 && url.endsWith('/robots.txt') && registrableDomain(hostOf(url)) === registrableDomain(ownHost);
      const mayBePrivate = hasMoved && this.guard.isPrivate(hostnameOf(ownHost));
      const response = await source.get(url, {
        mayBePrivate,
        keepsPrefix: true,
        bodyLimit: (head) => (isSuccess(head) ? this.maxBytes : 0),
      });
      if (isSuccess(response)) return this.parse(response);
      if (response.status >= 500 || response.status === 429) {
        throw new FetchError(
          `robots.txt unavailable: it answers HTTP ${response.status}, so nothing may be fetched`,
          'final',
        );
      }
      const next = parseWebUrl(redirectLocation(response) ?? 'none:', url);
      if (response.status === 401 || response.status === 403) return REFUSED;
      // A sign-in page is no robots.txt, and the pages will say for themselves that they need a login.
      if (!next || (isSignInAddress(next.href) && !next.pathname.endsWith('/robots.txt'))) break;
      url = cleanUrl(next);
    }
    return NO_RULES;
  }

  private parse(response: FetchResponse): RobotsRules {
    let bytes;
    try {
      bytes = decodeContent(response.body, headerValues(response, 'content-encoding').join(), MAX_DECOMPRESSED_BYTES);
    } catch (error) {
      throw new FetchError(`robots.txt unreadable: ${errorMessage(error)}`, 'final');
    }
    if (!response.isOverLimit && bytes.length <= this.maxBytes) return new RobotsRules(bytes, ROBOT_NAME);
    // Half of a rule would cover more than the whole.
    const lastLineEnd = bytes.subarray(0, this.maxBytes).findLastIndex((byte) => byte === 0x0a || byte === 0x0d);
    return new RobotsRules(bytes.subarray(0, lastLineEnd + 1), ROBOT_NAME);
  }
}
