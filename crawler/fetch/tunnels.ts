import type { Socket } from 'node:net';
import { unescape } from 'node:querystring';
import type { Dispatcher } from 'undici';
import { errorMessage, loadLate } from '../../common/index.js';
import { CONNECT_TIMEOUT_MS } from './Connector.js';
import { FetchError } from './FetchError.js';
import { portOf, withoutBrackets } from './Proxies.js';

const SOCKS_PORT = 1080;

export function proxyLogin({ username, password }: URL): Record<string, string> {
  if (username === '') return {};
  return {
    'proxy-authorization': `Basic ${Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64')}`,
  };
}

export async function httpTunnel(proxy: URL, target: URL, dispatcher: Dispatcher, timeoutMs: number): Promise<Socket> {
  const path = `${target.hostname}:${portOf(target)}`;
  const { socket, statusCode } = await dispatcher.connect({
    origin: proxy.origin,
    path,
    headers: { host: path, ...proxyLogin(proxy) },
    signal: AbortSignal.timeout(timeoutMs),
  });
  if (statusCode === 200) return socket as Socket;
  socket.on('error', () => {}).destroy();
  throw new FetchError(`proxy refused: HTTP ${statusCode}${statusCode === 407 ? '; it needs a login' : ''}`, 'final');
}

/** The proxy looks the target's name up, as an HTTP proxy does. */
export async function socksTunnel(proxy: URL, target: URL): Promise<Socket> {
  const { SocksClient } = loadLate<typeof import('socks')>('socks');
  try {
    const { socket } = await SocksClient.createConnection({
      command: 'connect',
      proxy: {
        type: 5,
        host: withoutBrackets(proxy.hostname),
        port: Number(proxy.port) || SOCKS_PORT,
        userId: unescape(proxy.username),
        password: unescape(proxy.password),
      },
      destination: { host: withoutBrackets(target.hostname), port: portOf(target) },
      timeout: CONNECT_TIMEOUT_MS,
    });
    return socket;
  } catch (error) {
    throw new FetchError(`SOCKS proxy failed: ${errorMessage(error)}`, 'unreachable');
  }
}
