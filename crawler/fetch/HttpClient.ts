import QuickLRU from 'quick-lru';
import type { Dispatcher } from 'undici';
import { loadLate } from '../../common/index.js';
import type { Connector } from './Connector.js';
import { asFetchError, FetchError, MalformedAnswer } from './FetchError.js';
import { type FetchResponse, type HttpRequest, MAX_HEADER_BYTES } from './Fetcher.js';
import { Http2Sessions } from './Http2Sessions.js';
import { exchangeLeniently } from './lenientExchange.js';
import type { ResponseReader } from './ResponseReader.js';

const MAX_SLOPPY_ORIGINS = 10_000;

/**
 * Speaks to each origin in the way that it needs: strict HTTP/1.1, which is the fastest, lenient HTTP/1.1, or HTTP/2.
 * The request that shows the need fails as broken, so that its caller tries it again in the host's turn.
 */
export class HttpClient {
  readonly pool: Dispatcher;
  private readonly sessions: Http2Sessions;
  private readonly sloppyOrigins = new QuickLRU<string, true>({ maxSize: MAX_SLOPPY_ORIGINS });

  constructor(private readonly connector: Connector) {
    const { Agent } = loadLate<typeof import('undici')>('undici');
    this.sessions = new Http2Sessions(connector);
    this.pool = new Agent({
      // The deadline for the whole request covers these.
      headersTimeout: 0,
      bodyTimeout: 0,
      maxHeaderSize: MAX_HEADER_BYTES,
      connect: ({ protocol, host }, callback) =>
        void connector.connectHttp1(new URL(`${protocol}//${host}`)).then(
          (socket) => callback(null, socket),
          // On some errors of its own, undici would connect again without end.
          (error: Error) => callback(asFetchError(error), null),
        ),
    });
  }

  async send(request: HttpRequest, reader: ResponseReader): Promise<FetchResponse> {
    const { origin } = request;
    const fail = (error: Error): void => reader.cancel(error);
    if (this.connector.needsHttp2(origin)) this.sessions.send(request, reader).catch(fail);
    else if (this.sloppyOrigins.get(origin)) {
      this.connector
        .connectHttp1(new URL(origin))
        .then((socket) => exchangeLeniently(socket, request, reader))
        .catch(fail);
    } else return this.sendStrictly(request, reader);
    return reader.response;
  }

  close(): Promise<void> {
    this.sessions.close();
    return this.pool.destroy();
  }

  private sendStrictly(request: HttpRequest, reader: ResponseReader): Promise<FetchResponse> {
    const { origin, path, headers, method = 'GET', body } = request;
    this.pool.dispatch({ origin, path, headers, method, body }, reader);
    return reader.response.catch((error: Error) => {
      if (!(error instanceof MalformedAnswer)) throw error;
      this.sloppyOrigins.set(origin, true);
      throw new FetchError(error.message, 'broken');
    });
  }
}
