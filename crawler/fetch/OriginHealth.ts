import { now } from '../frontier/schedule/HostThrottle.js';
import { FetchError } from './FetchError.js';
import type { FetchResponse } from './Fetcher.js';
import { HOST_IS_DOWN } from '../state/UrlState.js';

const FAILURES_UNTIL_DOWN = 8;
const DOWN_MS = 10 * 60_000;

/** Whether one origin is worth asking. After many URLs in a row have failed for good, it is left alone for a while. */
export class OriginHealth {
  /** A page that it gave lately. If that still comes, the fault lies with the URLs that failed. */
  goodUrl?: string;
  private failures = 0;
  private reason = '';
  private failedAt = 0;

  get refusal(): FetchError | undefined {
    if (this.failures < FAILURES_UNTIL_DOWN || now() - this.failedAt >= DOWN_MS) return undefined;
    return new FetchError(`${HOST_IS_DOWN}: it kept failing (${this.reason})`, 'final');
  }

  /** One more failure would have it counted as down. */
  get isInDoubt(): boolean {
    return this.failures === FAILURES_UNTIL_DOWN - 1;
  }

  note(url: string, result: FetchResponse | FetchError, mayRepeat = true): void {
    if (isOutage(result)) {
      this.failures++;
      this.reason = result instanceof FetchError ? result.message : `HTTP ${result.status}`;
      this.failedAt = now();
    } else if (!(result instanceof FetchError)) {
      this.failures = 0;
      if (mayRepeat && [200, 304].includes(result.status) && !url.endsWith('/robots.txt')) this.goodUrl = url;
    }
  }
}

/** A page that answers 500, or breaks off, shows that the server is there. */
export function isOutage(result: FetchResponse | FetchError): boolean {
  if (result instanceof FetchError) return result.kind === 'unreachable' || result.kind === 'timeout';
  return result.status === 429 || (result.status >= 502 && result.status <= 504);
}
