import { hostOf, normaliseEscapes, targetOf, toListedUrl, urlKey } from '../../../common/index.js';
import { folderOf } from '../urls/addresses.js';
import { isMirrored, type Seed } from '../../state/CrawlPlan.js';
import { registrableDomain } from '../urls/hosts.js';

/** The parts of the web that a list of seeds covers, and where their pages come from. */
export class SeedScopes {
  readonly coversWeb: boolean;
  private readonly byKey = new Map<string, Seed>();
  private readonly byHost = new Map<string, Seed[]>();
  private readonly domains = new Set<string>();
  private readonly namedHosts = new Set<string>();
  private readonly mirrored: Seed[];

  constructor(seeds: readonly Seed[]) {
    this.coversWeb = seeds.some((seed) => seed.scope === 'web');
    this.mirrored = seeds.filter(isMirrored).sort((a, b) => rootOf(b).length - rootOf(a).length);
    for (const seed of seeds) {
      const host = hostOf(seed.url);
      this.byKey.set(urlKey(seed.url), seed);
      if (!this.byHost.get(host)?.push(seed)) this.byHost.set(host, [seed]);
      if (seed.scope === 'domain') this.domains.add(registrableDomain(host));
      if (!seed.folder && seed.joined?.mayBePrivate !== false)
        this.namedHosts.add(hostOf(seed.mirror?.source ?? seed.url));
    }
  }

  seedWithKey(key: string): Seed | undefined {
    return this.byKey.get(key);
  }

  covers(url: string): boolean {
    const host = hostOf(url);
    if (this.coversWeb || this.byHost.get(host)?.some((seed) => seed.scope !== 'path' || isBelow(url, seed)))
      return true;
    return this.coversDomainOf(host);
  }

  /** Whether a host is one of the user's sites, and not just somewhere on the web. */
  isOwnSite(host: string): boolean {
    return this.byHost.has(host) || this.coversDomainOf(host);
  }

  /** Whether the user named this host and port, so that it may have a private address. */
  isNamed(host: string): boolean {
    return this.namedHosts.has(host);
  }

  /** Whether a host only lends its name to pages from a folder or staging server, and so is never contacted. */
  isOnlyMirrored(host: string): boolean {
    return this.byHost.get(host)?.every(isMirrored) ?? false;
  }

  /** The host whose settings and manners hold for the pages listed under `host`. */
  servingHost(host: string): string {
    const source = this.isOnlyMirrored(host)
      ? this.byHost.get(host)?.find((seed) => seed.mirror)?.mirror?.source
      : undefined;
    return source === undefined ? host : hostOf(source);
  }

  /** The seed whose folder or staging server holds the page listed under `url`. */
  mirroringSeed(url: string): Seed | undefined {
    return this.mirrored.find((seed) => url.startsWith(rootOf(seed)));
  }

  /** The address that a page of a staging server is listed under; any other URL as it is. */
  listedUrl(url: string): string {
    return this.mirrored.reduce((listed, { mirror }) => toListedUrl(listed, mirror), url);
  }

  private coversDomainOf(host: string): boolean {
    return this.domains.size > 0 && this.domains.has(registrableDomain(host));
  }
}

const rootOf = (seed: Seed): string => seed.mirror?.listedAs ?? folderOf(seed.url);

function isBelow(url: string, seed: Seed): boolean {
  // Under its other scheme, the URL of a mirrored page would be fetched from the public site.
  if (isMirrored(seed)) return url.startsWith(rootOf(seed));
  if (!url.includes('%') && !seed.url.includes('%') && url.startsWith(rootOf(seed))) return true;
  const path = normaliseEscapes(targetOf(url).split('?', 1)[0]);
  return `${path}/`.startsWith(normaliseEscapes(targetOf(rootOf(seed))));
}
