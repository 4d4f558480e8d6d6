import { MANUAL_URL } from '../../common/index.js';

export type Query = Record<string, string | number | boolean | undefined>;

/** This server's addresses, as the visitor of one request must write them. */
export class Links {
  constructor(
    readonly origin: string,
    private readonly basePath: string,
  ) {}

  /** From the root of the origin. Empty parameters are left out. */
  to(path: string, query: Query = {}): string {
    const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
    const search = new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]));
    return `${this.basePath}${path}${given.length > 0 ? `?${search.toString()}` : ''}`;
  }

  absolute(path: string, query?: Query): string {
    return this.origin + this.to(path, query);
  }

  /** Where a stored page opens. The manual is stored under one address, and served at whichever this server has. */
  opening(storedUrl: string, isManual: boolean): string {
    return isManual ? rebase(storedUrl, MANUAL_URL, this.absolute('/manual/')) : storedUrl;
  }

  /** The reverse of `opening`. */
  stored(url: string, isManual: boolean): string {
    return isManual ? rebase(url, this.absolute('/manual/'), MANUAL_URL) : url;
  }
}

function rebase(url: string, from: string, to: string): string {
  return url.startsWith(from) ? to + url.slice(from.length) : url;
}
