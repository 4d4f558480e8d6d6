import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { errorCode, errorMessage, InputError } from '../../common/index.js';

/** Room for the longest query, at nine bytes for each escaped character. */
const MAX_HEADER_BYTES = 64 * 1024;
const REQUEST_TIMEOUT_MS = 20_000;
/** Longer than a proxy's own, so that the proxy is the one to close an idle connection. */
const KEEP_ALIVE_MS = 65_000;
const GRACE_MS = 10_000;

export interface ListeningServer {
  /** Where this machine reaches it, with no slash at the end. */
  url: string;
  /** Takes no more requests, and resolves when those under way are answered, or cut off after ten seconds. */
  close(): Promise<void>;
}

export async function listen(listener: RequestListener, host: string, port: number): Promise<ListeningServer> {
  const underWay = new Set<ServerResponse>();
  let closing: Promise<void> | undefined;
  // Node keeps open a connection that has yet to send its first request, and browsers hold such spares.
  const hangUpIfDone = (): void => void (closing && underWay.size === 0 && server.closeAllConnections());
  const limits = {
    maxHeaderSize: MAX_HEADER_BYTES,
    requestTimeout: REQUEST_TIMEOUT_MS,
    keepAliveTimeout: KEEP_ALIVE_MS,
  };
  const server = createServer(limits, (request, response) => {
    underWay.add(response);
    response.on('close', () => {
      underWay.delete(response);
      hangUpIfDone();
    });
    if (closing) response.setHeader('Connection', 'close');
    listener(request, response);
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new InputError(describeFailure(error, host, port), { cause: error });
  }
  const close = (): Promise<void> => {
    closing ??= new Promise((resolve) => {
      const cutOff = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      server.close(() => resolve(clearTimeout(cutOff)));
    });
    for (const response of underWay) if (!response.headersSent) response.setHeader('Connection', 'close');
    hangUpIfDone();
    return closing;
  };
  return { url: urlOf(server.address() as AddressInfo), close };
}

function urlOf({ address, port }: AddressInfo): string {
  if (address === '0.0.0.0' || address === '::') return `http://127.0.0.1:${port}`;
  return `http://${isIPv6(address) ? `[${address}]` : address}:${port}`;
}

function describeFailure(error: unknown, host: string, port: number): string {
  switch (errorCode(error)) {
    case 'EADDRINUSE':
      return `Port ${port} on ${host} is in use. Stop what listens there, or choose another with --port.`;
    case 'EACCES':
      return `This user may not listen on port ${port}. Choose one above 1023 with --port.`;
    default:
      return `Cannot listen on ${host} (${errorCode(error) ?? errorMessage(error)}). Give --host an address of this machine, such as 127.0.0.1 or 0.0.0.0.`;
  }
}
