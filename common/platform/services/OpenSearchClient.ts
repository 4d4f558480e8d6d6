import type { Dispatcher, Pool } from 'undici';
import { ServiceError } from '../errors.js';
import { loadLate } from '../loadLate.js';
import { CONNECT_TIMEOUT_MS, type ServiceAddress } from './ServiceAddress.js';

const CONNECTIONS = 32;
const DEFAULT_TIMEOUT_MS = 120_000;
/** The first with `include_named_queries_score`, by which a score is taken apart. */
const LEAST_VERSION = '2.13';

/** What the root of the API tells. */
interface ServerInfo {
  version?: { distribution?: string; number: string };
}

export interface OpenSearchCall {
  method?: Dispatcher.HttpMethod;
  /** An object is sent as JSON, and a string or bytes as lines of JSON. */
  body?: object | string | Buffer;
  timeoutMs?: number;
}

export interface OpenSearchFault {
  type: string;
  reason?: string;
  root_cause?: OpenSearchFault[];
  caused_by?: OpenSearchFault;
}

/** OpenSearch works, and says that the request is wrong, or that what it names is not there. */
export class OpenSearchRefusal extends Error {
  readonly type: string;

  constructor(
    readonly status: number,
    fault: OpenSearchFault,
  ) {
    let cause = fault.root_cause?.[0] ?? fault;
    while (cause.caused_by) cause = cause.caused_by;
    super(`OpenSearch refused it: ${cause.type}: ${cause.reason?.slice(0, 300)}`);
    this.type = cause.type;
  }
}

/** The REST API of OpenSearch. `call` throws OpenSearchRefusal or ServiceError. */
export class OpenSearchClient {
  private pool?: Pool;
  private isSupported = false;

  constructor(readonly address: ServiceAddress) {}

  /** The first call checks the server's version. */
  async call<Reply>(path: string, options: OpenSearchCall = {}): Promise<Reply> {
    if (!this.isSupported) await this.requireVersion(options.timeoutMs);
    return this.send(path, options);
  }

  async close(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await pool?.destroy();
  }

  /** A server that hides its version from this login, or poses as Elasticsearch for old clients, is taken on trust. */
  private async requireVersion(timeoutMs?: number): Promise<void> {
    const { version } = await this.send<ServerInfo>('', { timeoutMs }, [403]);
    if (
      version?.distribution === 'opensearch' &&
      version.number.localeCompare(LEAST_VERSION, 'en', { numeric: true }) < 0
    )
      throw new ServiceError(
        `${this.address.label} has version ${version.number}, and Dowser needs ${LEAST_VERSION} or later. Upgrade it, or name another in --opensearch.`,
      );
    this.isSupported = true;
  }

  /** An answer with one of the `ignored` statuses counts as an empty reply. */
  private async send<Reply>(
    path: string,
    { body, method = body ? 'POST' : 'GET', timeoutMs = DEFAULT_TIMEOUT_MS }: OpenSearchCall,
    ignored: readonly number[] = [],
  ): Promise<Reply> {
    const { username, password, path: prefix } = this.address;
    const isLines = typeof body === 'string' || Buffer.isBuffer(body);
    try {
      const response = await (this.pool ??= this.open()).request({
        method,
        path: `/${prefix === '' ? '' : `${encodeURI(prefix).replace(/\/$/, '')}/`}${path}`,
        headers: {
          'content-type': isLines ? 'application/x-ndjson' : 'application/json',
          ...(username !== '' && {
            authorization: `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`,
          }),
        },
        body: isLines ? body : body && JSON.stringify(body),
        signal: AbortSignal.timeout(timeoutMs),
      });
      const { statusCode: status, headers } = response;
      const text = await response.body.text();
      if (ignored.includes(status)) return {} as Reply;
      if (status === 413)
        throw new OpenSearchRefusal(status, { type: 'too_large', reason: 'see http.max_content_length' });
      if (!String(headers['content-type']).includes('json')) throw new Error(`it answers HTTP ${status}, and no JSON`);
      const reply = JSON.parse(text) as { error?: OpenSearchFault };
      if (!reply.error && (status < 300 || status === 404)) return reply as Reply;
      const refusal = new OpenSearchRefusal(status, reply.error ?? { type: 'unknown' });
      const isOurFault = status === 400 || /^index_not_found|^too_many.*clauses/.test(refusal.type);
      throw isOurFault ? refusal : new Error(`it answers HTTP ${status} (${refusal.type})`);
    } catch (error) {
      throw error instanceof OpenSearchRefusal ? error : this.address.failure(error);
    }
  }

  private open(): Pool {
    const { hostname, port, tls } = this.address;
    const origin = `${tls ? 'https' : 'http'}://${hostname.includes(':') ? `[${hostname}]` : hostname}:${port}`;
    const connect = { ca: tls?.ca, timeout: CONNECT_TIMEOUT_MS };
    return new (loadLate<typeof import('undici')>('undici').Pool)(origin, { connections: CONNECTIONS, connect });
  }
}
