import { isIP, type Socket } from 'node:net';
import { createSecureContext, rootCertificates } from 'node:tls';
import type { WebSocket } from 'undici';
import { loadLate } from '../../common/index.js';
import type { AddressGuard } from './AddressGuard.js';
import { BodyBudget } from './BodyBudget.js';
import { Connector } from './Connector.js';
import { asFetchError, CrawlStopped, FetchError } from './FetchError.js';
import type { Fetcher, FetchRequest, FetchResponse, HttpRequest } from './Fetcher.js';
import { HttpClient } from './HttpClient.js';
import { Proxies, type Variables, withoutBrackets } from './Proxies.js';
import { ResponseReader } from './ResponseReader.js';
import { httpTunnel, proxyLogin, socksTunnel } from './tunnels.js';

export interface HttpOptions {
  timeoutMs: number;
  /** PEM texts of certificate authorities to trust as well. */
  authorities: string[];
  /** The environment, for http_proxy, https_proxy, all_proxy and no_proxy. */
  variables: Variables;
}

export type SocketRequest = Pick<FetchRequest, 'url' | 'headers' | 'mayBePrivate'>;

export class HttpFetcher implements Fetcher {
  private readonly proxies: Proxies;
  /** Two clients, so that a connection made for a trusted request is never lent to a guarded one. */
  private readonly trusting: HttpClient;
  private readonly guarded: HttpClient;
  private readonly toProxies: HttpClient;
  private readonly bodyBudget = new BodyBudget();
  private readonly readers = new Set<ResponseReader>();

  constructor(
    private readonly guard: AddressGuard,
    private readonly options: HttpOptions,
  ) {
    const { authorities, variables } = options;
    const tls =
      authorities.length > 0
        ? { secureContext: createSecureContext({ ca: [...rootCertificates, ...authorities] }) }
        : {};
    const client = (mayBePrivate: boolean): HttpClient =>
      new HttpClient(new Connector({ ...tls, lookup: guard.lookupFunction(mayBePrivate) }, (url) => this.tunnel(url)));
    this.proxies = new Proxies(variables);
    this.trusting = client(true);
    this.guarded = client(false);
    this.toProxies = new HttpClient(new Connector(tls));
  }

  async fetch(request: FetchRequest): Promise<FetchResponse> {
    const url = new URL(request.url);
    const proxy = this.proxies.proxyFor(url);
    if (proxy ?? !request.mayBePrivate)
      await this.judgeBeforehand(withoutBrackets(url.hostname), request.mayBePrivate, proxy !== undefined);
    const reader = new ResponseReader(request, this.bodyBudget);
    const { timeoutMs } = this.options;
    const deadline = setTimeout(
      () => reader.cancel(new FetchError(`timed out: no whole answer in ${timeoutMs / 1000} s`, 'timeout')),
      timeoutMs,
    );
    const withdraw = (): void => reader.cancel(new CrawlStopped());
    request.signal?.addEventListener('abort', withdraw);
    this.readers.add(reader);
    try {
      const [client, message] = this.route(url, request, proxy);
      return await client.send(message, reader);
    } finally {
      clearTimeout(deadline);
      request.signal?.removeEventListener('abort', withdraw);
      this.readers.delete(reader);
    }
  }

  async openSocket({ url, headers, mayBePrivate }: SocketRequest, protocols: string[]): Promise<WebSocket> {
    const target = new URL(url);
    await this.judgeBeforehand(
      withoutBrackets(target.hostname),
      mayBePrivate,
      this.proxies.proxyFor(target) !== undefined,
    );
    const { pool: dispatcher } = mayBePrivate ? this.trusting : this.guarded;
    return new (loadLate<typeof import('undici')>('undici').WebSocket)(url, { protocols, headers, dispatcher });
  }

  /** Requests under way end with CrawlStopped. */
  async close(): Promise<void> {
    for (const reader of this.readers) reader.cancel(new CrawlStopped());
    await Promise.all([this.trusting, this.guarded, this.toProxies].map((client) => client.close()));
  }

  /** A plain proxy is handed a plain request as it is. All else that has a proxy goes through a tunnel. */
  private route(
    url: URL,
    { headers, mayBePrivate, method, body }: FetchRequest,
    proxy?: URL,
  ): [HttpClient, HttpRequest] {
    const { origin, host, protocol } = url;
    const path = url.pathname + url.search;
    if (proxy?.protocol !== 'http:' || protocol !== 'http:')
      return [mayBePrivate ? this.trusting : this.guarded, { origin, path, headers, method, body }];
    return [
      this.toProxies,
      { origin: proxy.origin, path: origin + path, method, body, headers: { ...headers, ...proxyLogin(proxy), host } },
    ];
  }

  private async tunnel(target: URL): Promise<Socket | undefined> {
    const proxy = this.proxies.proxyFor(target);
    if (proxy?.protocol.startsWith('socks')) return socksTunnel(proxy, target);
    return proxy && httpTunnel(proxy, target, this.toProxies.pool, this.options.timeoutMs);
  }

  /** A socket looks up neither a numeric address nor a target behind a proxy, so its own check would not see them. */
  private async judgeBeforehand(hostname: string, mayBePrivate: boolean, hasProxy: boolean): Promise<void> {
    const isNeeded = isIP(hostname) ? !mayBePrivate : hasProxy;
    if (!isNeeded) return;
    await this.guard.resolve(hostname, mayBePrivate).catch((error: Error) => {
      if (mayBePrivate) return;
      if (error instanceof FetchError) throw error;
      throw new FetchError(
        `${asFetchError(error).message}: if only the proxy knows it, use --allow-private`,
        'unreachable',
      );
    });
  }
}
