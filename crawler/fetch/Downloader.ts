import { setTimeout as sleep } from 'node:timers/promises';
import { hostOf, originOf } from '../../common/index.js';
import type { CrawlMeter } from '../report/CrawlMeter.js';
import type { HostGates } from '../schedule/HostGates.js';
import { now } from '../schedule/HostPace.js';
import { ACCEPTED_CODINGS } from './contentCoding.js';
import type { Credentials } from './Credentials.js';
import { CrawlStopped, FetchError } from './FetchError.js';
import {
  type Fetcher,
  type FetchRequest,
  type FetchResponse,
  headerValue,
  headerValues,
  type ResponseHead,
} from './Fetcher.js';

const MAX_ATTEMPTS = 3;
const FIRST_RETRY_WAIT_MS = 250;
const OVERLOADED = [429, 503];
const PASSING_FAULTS = [408, 429, 500, 502, 503, 504];
/** After this many URLs in a row have failed for good, an origin is left alone for a while. */
const FAILURES_UNTIL_DOWN = 8;
const DOWN_MS = 10 * 60_000;

export interface Download extends Pick<FetchRequest, 'url' | 'mayBePrivate' | 'bodyLimit' | 'keepsPrefix'> {
  /** The host whose turn it waits for. For a staging server, that is the host that its pages are listed under. */
  gateHost: string;
  headers?: Record<string, string>;
}

interface Outage {
  failures: number;
  reason: string;
  since: number;
}

/** Makes one request politely: in its host's turn, with login and cookies, backing off and trying again. */
export class Downloader {
  private readonly outages = new Map<string, Outage>();

  constructor(
    private readonly fetcher: Fetcher,
    private readonly gates: HostGates,
    private readonly credentials: Credentials,
    private readonly meter: CrawlMeter,
    private readonly userAgent: string,
    private readonly stopped: AbortSignal,
  ) {}

  /** Gives the last answer, whatever its status. Throws FetchError if there was none. */
  async download(download: Download): Promise<FetchResponse> {
    const origin = originOf(download.url);
    for (let attempt = 1; ; attempt++) {
      const result = await this.attempt(download, origin).catch((error: Error) =>
        error instanceof FetchError ? error : Promise.reject(error),
      );
      const isPassing =
        result instanceof FetchError
          ? ['unreachable', 'broken'].includes(result.kind)
          : PASSING_FAULTS.includes(result.status);
      if (!isPassing || attempt === MAX_ATTEMPTS) {
        this.noteHealth(origin, result);
        if (result instanceof FetchError) throw result;
        return result;
      }
      await sleep(FIRST_RETRY_WAIT_MS * 2 ** (attempt - 1), undefined, { signal: this.stopped }).catch(() =>
        Promise.reject(new CrawlStopped()),
      );
    }
  }

  /** Whether a request for a host would be refused at once, without waiting for its turn. */
  refusesAtOnce(gateHost: string): boolean {
    if (this.gates.pace(gateHost).awayUntil !== undefined) return true;
    return this.outages.size > 0 && (this.isDown(`https://${gateHost}`) || this.isDown(`http://${gateHost}`));
  }

  private async attempt(download: Download, origin: string): Promise<FetchResponse> {
    const { url, gateHost } = download;
    const pace = this.gates.pace(gateHost);
    const refusal = this.refusal(origin, gateHost);
    if (refusal) throw refusal;
    return this.gates.request(gateHost, async (onSent) => {
      const startedAt = now();
      const response = await this.fetcher
        .fetch({ ...download, headers: this.headersFor(download), onSent })
        .catch((error: Error) => {
          if (error instanceof FetchError && error.kind === 'timeout' && pace.intervalMs > 0)
            pace.overloaded(startedAt);
          throw error;
        });
      this.meter.answered(response.body.length, response.waitedMs);
      this.credentials.keepCookies(url, headerValues(response, 'set-cookie'));
      if (OVERLOADED.includes(response.status)) pace.overloaded(startedAt, retryAfterMs(response));
      else pace.answered(response.waitedMs);
      if (pace.awayUntil !== undefined) this.gates.dismiss(gateHost, awayError(pace.awayUntil));
      return response;
    });
  }

  private headersFor({ url, headers }: Download): Record<string, string> {
    return {
      'user-agent': this.userAgent,
      accept: 'text/html,application/xhtml+xml,*/*;q=0.8',
      'accept-encoding': ACCEPTED_CODINGS,
      ...headers,
      ...this.credentials.headersFor(url),
    };
  }

  private refusal(origin: string, gateHost: string): FetchError | undefined {
    const { awayUntil } = this.gates.pace(gateHost);
    if (awayUntil !== undefined) return awayError(awayUntil);
    if (!this.isDown(origin)) return undefined;
    return new FetchError(
      `host is down: ${hostOf(`${origin}/`)} kept failing (${this.outages.get(origin)?.reason})`,
      'final',
    );
  }

  private isDown(origin: string): boolean {
    const outage = this.outages.get(origin);
    return outage !== undefined && outage.failures >= FAILURES_UNTIL_DOWN && now() - outage.since < DOWN_MS;
  }

  /** A page that answers 500, or breaks off, shows that the server is there. */
  private noteHealth(origin: string, result: FetchResponse | FetchError): void {
    if (result instanceof FetchError && result.kind === 'final') return;
    const isOutage =
      result instanceof FetchError
        ? result.kind !== 'broken'
        : result.status === 429 || (result.status >= 502 && result.status <= 504);
    if (!isOutage) return void this.outages.delete(origin);
    const reason = result instanceof FetchError ? result.message : `HTTP ${result.status}`;
    this.outages.set(origin, { failures: (this.outages.get(origin)?.failures ?? 0) + 1, reason, since: now() });
  }
}

function awayError(until: number): FetchError {
  return new FetchError(
    `host asked for a pause: until ${new Date(until).toISOString().slice(0, 19)}Z, by Retry-After`,
    'final',
  );
}

/** A date counts from the server's own clock, which may differ from ours. */
function retryAfterMs(head: ResponseHead): number {
  const value = headerValue(head, 'retry-after')?.trim() ?? '';
  if (/^\d+(?:\.\d+)?$/.test(value)) return Number(value) * 1000;
  return Date.parse(value) - (Date.parse(headerValue(head, 'date') ?? '') || Date.now()) || 0;
}
