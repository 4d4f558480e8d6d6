import { setTimeout as sleep } from 'node:timers/promises';
import type { WebSocket } from 'undici';
import { originOf } from '../../common/index.js';
import type { HostGates } from '../frontier/schedule/HostGates.js';
import { now } from '../frontier/schedule/HostThrottle.js';
import { ACCEPTED_CODINGS } from './contentCoding.js';
import type { Credentials, Identity, RequestCredentials } from './Credentials.js';
import { CrawlStopped, FetchError } from './FetchError.js';
import { type FetchRequest, type FetchResponse, headerValue, headerValues, type ResponseHead } from './Fetcher.js';
import type { HttpFetcher } from './HttpFetcher.js';
import { isOutage, OriginHealth } from './OriginHealth.js';

const MAX_ATTEMPTS = 3;
const FIRST_RETRY_WAIT_MS = 250;
const OVERLOADED = [429, 503];
const PASSING_FAULTS = [408, 429, 500, 502, 503, 504];

export interface Download extends Pick<
  FetchRequest,
  'url' | 'mayBePrivate' | 'bodyLimit' | 'keepsPrefix' | 'method' | 'body' | 'signal'
> {
  /** The host whose turn it waits for. For a staging server, that is the host that its pages are listed under. */
  gateHost: string;
  headers?: Record<string, string>;
  /** By default, the site's login and session. */
  identity?: Identity;
  onSent?: () => void;
}

/** Makes one request politely: in its host's turn, with login and cookies, backing off and trying again. */
export class Downloader {
  private readonly healthByOrigin = new Map<string, OriginHealth>();

  constructor(
    private readonly fetcher: Pick<HttpFetcher, 'fetch' | 'openSocket'>,
    private readonly gates: HostGates,
    private readonly credentials: Credentials,
    private readonly meter: { answered(bytes: number, waitedMs: number): void },
    private readonly userAgent: string,
    private readonly stopped: AbortSignal,
  ) {}

  /** Gives the last answer, whatever its status. Throws FetchError if there was none. */
  async download(download: Download): Promise<FetchResponse> {
    const origin = originOf(download.url);
    const health = this.healthByOrigin.get(origin) ?? new OriginHealth();
    this.healthByOrigin.set(origin, health);
    for (let attempt = 1; ; attempt++) {
      const result = await this.attempt(download, health);
      const isPassing =
        result instanceof FetchError
          ? ['unreachable', 'broken'].includes(result.kind)
          : PASSING_FAULTS.includes(result.status);
      // A form may have arrived though its answer did not.
      if (!isPassing || attempt === MAX_ATTEMPTS || download.method === 'POST') {
        const probeUrl = health.isInDoubt && isOutage(result) ? health.goodUrl : undefined;
        if (probeUrl === undefined) health.note(download.url, result, download.method !== 'POST');
        else
          await this.probe(
            { url: probeUrl, gateHost: download.gateHost, mayBePrivate: download.mayBePrivate, bodyLimit: () => 0 },
            health,
          );
        if (result instanceof FetchError) throw result;
        return result;
      }
      await sleep(FIRST_RETRY_WAIT_MS * 2 ** (attempt - 1), undefined, { signal: this.stopped }).catch(() =>
        Promise.reject(new CrawlStopped()),
      );
    }
  }

  /** A page's WebSocket is opened in its host's turn, like a request. */
  openSocket(download: Omit<Download, 'bodyLimit'>, protocols: string[]): Promise<WebSocket> {
    const { url, mayBePrivate, identity } = download;
    const headers = {
      'user-agent': this.userAgent,
      ...download.headers,
      ...this.credentials.forRequest(url, identity).headers,
    };
    return this.gates.request(download.gateHost, () =>
      this.fetcher.openSocket({ url, mayBePrivate, headers }, protocols),
    );
  }

  /** Whether a request for a host would be refused at once, without waiting for its turn. */
  refusesAtOnce(gateHost: string): boolean {
    if (this.gates.throttle(gateHost).awayUntil !== undefined) return true;
    return ['https', 'http'].some((scheme) => this.healthByOrigin.get(`${scheme}://${gateHost}`)?.refusal);
  }

  private async probe(download: Download, health: OriginHealth): Promise<void> {
    health.goodUrl = undefined;
    health.note(download.url, await this.attempt(download, health));
  }

  private async attempt(download: Download, health: OriginHealth): Promise<FetchResponse | FetchError> {
    const { awayUntil } = this.gates.throttle(download.gateHost);
    const refusal = awayUntil === undefined ? health.refusal : awayError(awayUntil);
    return (
      refusal ??
      this.send(download).catch((error: Error) => (error instanceof FetchError ? error : Promise.reject(error)))
    );
  }

  private send(download: Download): Promise<FetchResponse> {
    const { url, gateHost, mayBePrivate, bodyLimit, keepsPrefix, method, body, signal } = download;
    const throttle = this.gates.throttle(gateHost);
    return this.gates.request(gateHost, async (tellGate) => {
      if (signal?.aborted) throw new CrawlStopped();
      const onSent = (): void => {
        tellGate();
        download.onSent?.();
      };
      const credentials = this.credentials.forRequest(url, download.identity, download.headers?.cookie);
      const startedAt = now();
      const response = await this.fetcher
        .fetch({
          url,
          mayBePrivate,
          bodyLimit,
          keepsPrefix,
          method,
          body,
          signal,
          headers: this.headersFor(download, credentials),
          onSent,
        })
        .catch((error: Error) => {
          if (error instanceof FetchError && error.kind === 'timeout' && throttle.intervalMs > 0)
            throttle.overloaded(startedAt);
          throw error;
        });
      this.meter.answered(response.body.length, response.waitedMs);
      credentials.keepCookies(headerValues(response, 'set-cookie'));
      if (OVERLOADED.includes(response.status)) throttle.overloaded(startedAt, retryAfterMs(response));
      else throttle.answered(response.waitedMs);
      if (throttle.awayUntil !== undefined) this.gates.dismiss(gateHost, awayError(throttle.awayUntil));
      return response;
    });
  }

  private headersFor({ headers }: Download, credentials: RequestCredentials): Record<string, string> {
    return {
      'user-agent': this.userAgent,
      accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
      'accept-encoding': ACCEPTED_CODINGS,
      ...headers,
      ...credentials.headers,
    };
  }
}

export function awayError(until: number): FetchError {
  return new FetchError(`host asked for a pause: until ${new Date(until).toISOString().slice(0, 19)}Z`, 'final');
}

/** A date counts from the server's own clock, which may differ from ours. */
function retryAfterMs(head: ResponseHead): number {
  const value = headerValue(head, 'retry-after')?.trim() ?? '';
  if (/^\d+(?:\.\d+)?$/.test(value)) return Number(value) * 1000;
  return Date.parse(value) - (Date.parse(headerValue(head, 'date') ?? '') || Date.now()) || 0;
}
