import type { ClientHttp2Session } from 'node:http2';
import { loadLate } from '../../common/index.js';
import type { Connector } from './Connector.js';
import { connectionBroken, CrawlStopped } from './FetchError.js';
import { headersFrom, type HttpRequest, MAX_HEADER_BYTES } from './Fetcher.js';
import type { ResponseReader } from './ResponseReader.js';

const IDLE_MS = 4000;

/** One HTTP/2 session for each origin. Undici's would join repeated headers, and fail requests at a polite GOAWAY. */
export class Http2Sessions {
  private readonly current = new Map<string, Promise<ClientHttp2Session>>();
  private readonly open = new Set<ClientHttp2Session>();
  private isClosed = false;

  constructor(private readonly connector: Connector) {}

  async send(request: HttpRequest, reader: ResponseReader): Promise<void> {
    const { origin } = request;
    if (!this.current.has(origin)) this.current.set(origin, this.connect(origin));
    const wanted = this.current.get(origin);
    let session: ClientHttp2Session | undefined;
    try {
      session = await wanted;
    } finally {
      if ((!session || session.closed || session.destroyed) && this.current.get(origin) === wanted)
        this.current.delete(origin);
    }
    if (!session || session.closed || session.destroyed) throw connectionBroken();
    exchange(session, request, reader);
  }

  close(): void {
    this.isClosed = true;
    for (const session of this.open) session.destroy();
  }

  private async connect(origin: string): Promise<ClientHttp2Session> {
    const socket = await this.connector.connectHttp2(new URL(origin));
    if (this.isClosed) {
      socket.destroy();
      throw new CrawlStopped();
    }
    const session = loadLate<typeof import('node:http2')>('node:http2').connect(origin, {
      createConnection: () => socket,
      settings: { enablePush: false, maxHeaderListSize: MAX_HEADER_BYTES },
    });
    const own = this.current.get(origin);
    const retire = (): void => {
      if (this.current.get(origin) === own) this.current.delete(origin);
      // Requests under way run to their end.
      session.close();
    };
    this.open.add(session);
    session.on('goaway', retire).on('error', retire).setTimeout(IDLE_MS, retire);
    return session.on('close', () => {
      retire();
      this.open.delete(session);
      socket.destroy();
    });
  }
}

function exchange(
  session: ClientHttp2Session,
  { path, headers, method = 'GET', body }: HttpRequest,
  reader: ResponseReader,
): void {
  const { NGHTTP2_CANCEL } = loadLate<typeof import('node:http2')>('node:http2').constants;
  const stream = session.request({ ...headers, ':path': path, ':method': method }, { endStream: !body });
  if (body) stream.end(body);
  const controller = {
    abort: () => stream.close(NGHTTP2_CANCEL),
    pause: () => stream.pause(),
    resume: () => stream.resume(),
  };
  stream
    .on('response', (head, _, raw?: string[]) =>
      reader.onResponseStart(controller, head[':status'] ?? 0, headersFrom(raw ?? [])),
    )
    .on('data', (chunk: Buffer) => reader.onResponseData(controller, chunk))
    // A stream that is reset ends too.
    .on('end', () => stream.rstCode || stream.destroyed || reader.onResponseEnd())
    .on('error', () => reader.cancel(connectionBroken()))
    .on('close', () => reader.cancel(connectionBroken()));
  reader.onRequestStart(controller);
}
