import type { Context } from 'koa';
import { parseWebUrl } from '../../common/index.js';
import { Links } from './Links.js';

/** Undefined unless the Host header is a host, with a port at most. */
export function requestedOrigin(http: Context): URL | undefined {
  const host = http.get('host') || http.get(':authority');
  return /^(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?$/i.test(host) ? parseWebUrl(`${http.protocol}://${host}`) : undefined;
}

/** Knows where the app is published. Forwarded headers are never believed, since anyone can send them. */
export class Addresses {
  private readonly publicOrigin?: string;

  constructor(
    publicUrl: string | undefined,
    readonly basePath: string,
  ) {
    this.publicOrigin = publicUrl && new URL(publicUrl).origin;
  }

  linksFor(http: Context): Links {
    return new Links(this.publicOrigin ?? requestedOrigin(http)?.origin ?? 'http://localhost', this.basePath);
  }

  /** The path within the app. Some proxies take the prefix off and some leave it on, so both forms are understood. */
  withoutPrefix(path: string): string {
    if (path === this.basePath) return '/';
    return path.startsWith(`${this.basePath}/`) ? path.slice(this.basePath.length) : path;
  }
}
