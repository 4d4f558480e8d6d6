import ipaddr from 'ipaddr.js';
import type { Context } from 'koa';
import { requestedOrigin } from '../http/Addresses.js';
import { HttpError } from '../http/HttpError.js';

export function isLoopback(hostName: string): boolean {
  const address = hostName.replace(/^\[(.*)\]$/, '$1');
  return address === 'localhost' || (ipaddr.isValid(address) && ipaddr.process(address).range() === 'loopback');
}

/** Stops DNS rebinding: a web page that points its own name at 127.0.0.1, so as to read a local server. */
export class HostGuard {
  private readonly names?: ReadonlySet<string>;

  constructor(hostNames: readonly string[] | 'any', publicUrl?: string) {
    if (hostNames === 'any') return;
    const publicNames = publicUrl ? [new URL(publicUrl).hostname] : [];
    this.names = new Set([...hostNames.map((name) => name.toLowerCase()), ...publicNames]);
  }

  check(http: Context): void {
    if (!this.names) return;
    const name = requestedOrigin(http)?.hostname;
    if (name !== undefined && (this.names.has(name) || isLoopback(name))) return;
    throw new HttpError(
      403,
      'unknown_host',
      'This server does not answer to that Host header. To serve under that name, set --public-url (publicUrl).',
    );
  }
}
