import { isIP } from 'node:net';
import { createSecureContext, rootCertificates } from 'node:tls';
import type { Dispatcher } from 'undici';
import { InputError, loadLate, parseWebUrl } from '../../common/index.js';
import { hostnameOf } from '../frontier/urls/hosts.js';
import type { AddressGuard } from './AddressGuard.js';
import { BodyBudget } from './BodyBudget.js';
import { asFetchError, CrawlStopped, FetchError } from './FetchError.js';
import type { Fetcher, FetchRequest, FetchResponse } from './Fetcher.js';
import { ResponseReader } from './ResponseReader.js';

const CONNECT_TIMEOUT_MS = 10_000;
const MAX_HEADER_BYTES = 64 << 10;

export interface HttpOptions {
  timeoutMs: number;
  /** PEM texts of certificate authorities to trust as well. */
  authorities: string[];
  /** The environment, for http_proxy, https_proxy and no_proxy. */
  variables: Readonly<Record<string, string | undefined>>;
}

export class HttpFetcher implements Fetcher {
  private readonly proxies: { httpProxy: string; httpsProxy: string; noProxy: string };
  private readonly usesProxy: boolean;
  /** Two pools, so that a connection made for a trusted request is never lent to a guarded one. */
  private readonly trusting: Dispatcher;
  private readonly guarded: Dispatcher;
  private readonly bodyBudget = new BodyBudget();
  private readonly readers = new Set<ResponseReader>();

  constructor(
    private readonly guard: AddressGuard,
    private readonly options: HttpOptions,
  ) {
    const variable = (name: string): string =>
      (options.variables[name] || options.variables[name.toUpperCase()] || '').trim();
    const proxy = (name: string): string => proxyAddress(name, variable(name) || variable('all_proxy'));
    this.proxies = { httpProxy: proxy('http_proxy'), httpsProxy: proxy('https_proxy'), noProxy: variable('no_proxy') };
    this.usesProxy = this.proxies.httpProxy !== '' || this.proxies.httpsProxy !== '';
    this.trusting = this.createDispatcher(true);
    this.guarded = this.createDispatcher(false);
  }

  async fetch(request: FetchRequest): Promise<FetchResponse> {
    const { origin, host, pathname, search } = new URL(request.url);
    await this.judgeBeforehand(hostnameOf(host), request.mayBePrivate);
    const reader = new ResponseReader(request, this.bodyBudget);
    const { timeoutMs } = this.options;
    const deadline = setTimeout(
      () => reader.cancel(new FetchError(`timed out: no whole answer in ${timeoutMs / 1000} s`, 'timeout')),
      timeoutMs,
    );
    this.readers.add(reader);
    try {
      const dispatcher = request.mayBePrivate ? this.trusting : this.guarded;
      dispatcher.dispatch({ origin, path: pathname + search, method: 'GET', headers: request.headers }, reader);
      return await reader.response;
    } finally {
      clearTimeout(deadline);
      this.readers.delete(reader);
    }
  }

  /** Requests under way end with CrawlStopped. */
  async close(): Promise<void> {
    for (const reader of this.readers) reader.cancel(new CrawlStopped());
    await Promise.all([this.trusting.destroy(), this.guarded.destroy()]);
  }

  /** A socket looks up neither a numeric address nor a target behind a proxy, so its own check would not see them. */
  private async judgeBeforehand(hostname: string, mayBePrivate: boolean): Promise<void> {
    const isNeeded = isIP(hostname) ? !mayBePrivate : this.usesProxy;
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

  private createDispatcher(mayBePrivate: boolean): Dispatcher {
    const { Agent, EnvHttpProxyAgent } = loadLate<typeof import('undici')>('undici');
    const { authorities } = this.options;
    const tls =
      authorities.length > 0
        ? { secureContext: createSecureContext({ ca: [...rootCertificates, ...authorities] }) }
        : {};
    const options = {
      // The deadline for the whole request covers these.
      headersTimeout: 0,
      bodyTimeout: 0,
      maxHeaderSize: MAX_HEADER_BYTES,
      connect: {
        ...tls,
        lookup: this.guard.lookupFunction(mayBePrivate),
        timeout: CONNECT_TIMEOUT_MS,
        autoSelectFamily: true,
      },
    };
    if (!this.usesProxy) return new Agent(options);
    return new EnvHttpProxyAgent({ ...options, ...this.proxies, requestTls: tls, proxyTls: tls, proxyTunnel: false });
  }
}

function proxyAddress(name: string, value: string): string {
  const address = value === '' || value.includes('://') ? value : `http://${value}`;
  if (address === '' || parseWebUrl(address)) return address;
  throw new InputError(
    `The proxy in ${name} or all_proxy is not an http or https address. Write it like http://proxy:3128.`,
  );
}
