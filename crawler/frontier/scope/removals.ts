import { cleanPageUrl, hostOf, normaliseEscapes, urlKey } from '../../../common/index.js';
import { readAddress } from '../urls/addresses.js';
import type { Removal } from '../../state/CrawlPlan.js';

/** A name with no scheme and no path is a host, and a URL that ends in `*` a prefix. */
export function parseRemoval(typed: string, asPrefix: boolean): Removal {
  const text = typed.trim();
  const { url } = readAddress(text.replace(/\*+$/, ''), 'remove');
  if (!text.includes('/')) return { kind: 'host', value: url.host };
  if (asPrefix || text.endsWith('*')) return { kind: 'prefix', value: normaliseEscapes(cleanPageUrl(url)) };
  return { kind: 'url', value: urlKey(cleanPageUrl(url)) };
}

export function describeRemoval({ kind, value }: Removal): string {
  return kind === 'prefix' ? `${value}*` : value;
}

const withoutScheme = (url: string): string => url.slice(url.indexOf('//'));

/** Removals hold for http and https alike, and a host given without a port for all its ports. */
export class RemovalList {
  private readonly exact = new Map<string, Removal>();
  private readonly prefixes: Removal[];

  constructor(removals: readonly Removal[]) {
    this.prefixes = removals.filter(({ kind }) => kind === 'prefix');
    for (const removal of removals) {
      if (removal.kind !== 'prefix')
        this.exact.set(removal.kind === 'url' ? withoutScheme(removal.value) : removal.value, removal);
    }
  }

  find(url: string): Removal | undefined {
    if (this.exact.size + this.prefixes.length === 0) return undefined;
    const host = hostOf(url);
    const spellings = [urlKey(url), normaliseEscapes(url)].map(withoutScheme);
    return (
      this.exact.get(spellings[0]) ??
      this.exact.get(host) ??
      this.exact.get(host.replace(/:\d+$/, '')) ??
      this.prefixes.find(({ value }) => spellings.some((spelling) => spelling.startsWith(withoutScheme(value))))
    );
  }
}
