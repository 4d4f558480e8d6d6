import type { LookupFunction, Socket } from 'node:net';
import type { SecureContext, TLSSocket } from 'node:tls';
import QuickLRU from 'quick-lru';
import type { buildConnector } from 'undici';
import { errorCode, loadLate } from '../../common/index.js';
import { FetchError } from './FetchError.js';
import { portOf, withoutBrackets } from './Proxies.js';

export const CONNECT_TIMEOUT_MS = 10_000;
const MAX_ORIGINS = 10_000;

type Protocol = 'http/1.1' | 'h2';

export interface SocketOptions {
  secureContext?: SecureContext;
  lookup?: LookupFunction;
}

/** Gives a connection to the target through its proxy, or undefined if it has none. */
export type Tunneller = (target: URL) => Promise<Socket | undefined>;

/** Opens the connections for every kind of HTTP, so that guard, proxies and authorities hold for each alike. */
export class Connector {
  private readonly offeringHttp1: buildConnector.connector;
  private readonly offeringBoth: buildConnector.connector;
  /** What each origin that was offered both has chosen. */
  private readonly protocols = new QuickLRU<string, Protocol>({ maxSize: MAX_ORIGINS });

  constructor(
    options: SocketOptions,
    private readonly tunnel?: Tunneller,
  ) {
    const undici = loadLate<typeof import('undici')>('undici');
    const all = { ...options, timeout: CONNECT_TIMEOUT_MS, autoSelectFamily: true };
    this.offeringHttp1 = undici.buildConnector(all);
    this.offeringBoth = undici.buildConnector({ ...all, allowH2: true });
  }

  needsHttp2(origin: string): boolean {
    return this.protocols.get(origin) === 'h2';
  }

  /** HTTP/2 is offered only to a server that does not agree to HTTP/1.1. If it takes that, this throws. */
  async connectHttp1(target: URL): Promise<Socket> {
    if (target.protocol !== 'https:' || this.protocols.get(target.origin) === 'http/1.1')
      return this.open(target, this.offeringHttp1);
    const agreed = await this.open(target, this.offeringHttp1).catch((error: Error) =>
      errorCode(error)?.endsWith('NO_APPLICATION_PROTOCOL') ? undefined : Promise.reject(error),
    );
    if (agreed && (agreed as TLSSocket).alpnProtocol) return agreed;
    agreed?.destroy();
    return this.negotiate(target, 'http/1.1');
  }

  connectHttp2(target: URL): Promise<Socket> {
    return this.negotiate(target, 'h2');
  }

  private async negotiate(target: URL, wanted: Protocol): Promise<Socket> {
    const socket = await this.open(target, this.offeringBoth);
    const protocol = (socket as TLSSocket).alpnProtocol === 'h2' ? 'h2' : 'http/1.1';
    this.protocols.set(target.origin, protocol);
    if (protocol === wanted) return socket;
    socket.destroy();
    throw new FetchError(`connection broken: the server speaks only ${protocol}`, 'broken');
  }

  private async open(target: URL, connector: buildConnector.connector): Promise<Socket> {
    const { host, hostname, protocol } = target;
    const httpSocket = await this.tunnel?.(target);
    if (httpSocket && protocol === 'http:') return httpSocket;
    const options = { host, hostname: withoutBrackets(hostname), protocol, port: String(portOf(target)), httpSocket };
    return new Promise((resolve, reject) =>
      connector(options, (error, socket) => (error ? reject(error) : resolve(socket))),
    );
  }
}
