import type { Mirror, RenderMode, Scope, SiteSettings, TypeGroup, UrlRule } from '../../common/index.js';

export interface Seed {
  /** The clean URL that it is listed under. */
  url: string;
  scope: Scope;
  /** Set when the pages come from a staging server. */
  mirror?: Mirror;
  /** Set when the pages come from this local folder; `url` then ends in a slash. */
  folder?: string;
  /** The route that the user named with it, such as `#/guide`. */
  route?: string;
  /** The user gave no scheme, so http is tried if nothing answers https. */
  schemeGuessed?: boolean;
  /** Set when the user did not name this seed, but a seed that redirects to it. */
  joined?: { from: string; mayBePrivate: boolean };
}

/** What `remove` was given. */
export interface Removal {
  kind: 'url' | 'prefix' | 'host';
  /** A URL key, the start of one, or a host. */
  value: string;
  /** Set when the user removed another address of the same page, which this is the key of. */
  copyOf?: string;
}

/** What a crawl remembers from run to run. It holds no secret. */
export interface CrawlPlan {
  seeds: Seed[];
  /** For seeds that are added without one. */
  scope: Scope;
  include: string[];
  exclude: string[];
  maxDepth?: number;
  /** When it changes, the URLs that were taken for traps are judged again. */
  trapLimit?: number;
  render?: RenderMode;
  /** The hosts that have a mode of their own. */
  renderByHost?: Record<string, RenderMode>;
  /** What the settings file says about crawling, by host and by pattern. A change has the known URLs judged again. */
  sites?: Record<string, Pick<SiteSettings, 'include' | 'exclude' | 'ignoreRobotsTags'>>;
  rules?: Pick<UrlRule, 'match' | 'index' | 'follow'>[];
  /** Without it, only HTML is stored. */
  types?: TypeGroup[];
  removals: Removal[];
  /** In a cluster: the origins that some crawler has a login for, so that the others can say that they lack it. */
  loginOrigins?: string[];
}

export const EMPTY_PLAN: CrawlPlan = { seeds: [], scope: 'host', include: [], exclude: [], removals: [] };

/** What a visit can do to the plan: a seed's redirect joins it, or those that a seed brought leave it. */
export type SeedChange = { joins: Seed } | { leaveFrom: string };

export function changeSeeds(plan: CrawlPlan, change: SeedChange): CrawlPlan {
  if ('leaveFrom' in change)
    return { ...plan, seeds: plan.seeds.filter(({ joined }) => joined?.from !== change.leaveFrom) };
  return plan.seeds.some(({ url }) => url === change.joins.url)
    ? plan
    : { ...plan, seeds: [...plan.seeds, change.joins] };
}

export type NamedSeed = Omit<Seed, 'scope' | 'joined'>;

/** Whether its pages come from somewhere other than the address that they are listed under. */
export const isMirrored = ({ folder, mirror }: NamedSeed): boolean => folder !== undefined || mirror !== undefined;

export interface PlanChanges extends Partial<
  Pick<CrawlPlan, 'scope' | 'include' | 'exclude' | 'maxDepth' | 'types' | 'trapLimit' | 'render' | 'renderByHost'>
> {
  seeds: readonly NamedSeed[];
  ownerRules?: Pick<CrawlPlan, 'sites' | 'rules'>;
  scopeOfSite: (url: string) => Scope | undefined;
}

/** Seeds add up, and other settings replace the remembered ones. A scope holds for the seeds named with it, or else for all. */
export function revisePlan(plan: CrawlPlan, changes: PlanChanges): CrawlPlan {
  const scope = changes.scope ?? plan.scope;
  const seeds = new Map(plan.seeds.map((seed) => [seed.url, seed]));
  const revised = changes.seeds.length > 0 ? changes.seeds : plan.seeds.filter((seed) => !seed.joined);
  for (const seed of revised) {
    const ownScope = changes.scopeOfSite(seed.url) ?? changes.scope ?? seeds.get(seed.url)?.scope ?? scope;
    // Beyond its folder or staging server lies the public site, which the user chose not to crawl.
    seeds.set(seed.url, { ...seed, scope: isMirrored(seed) ? 'path' : ownScope });
  }
  return {
    seeds: [...seeds.values()].map((seed) =>
      seed.joined ? { ...seed, scope: seeds.get(seed.joined.from)?.scope ?? seed.scope } : seed,
    ),
    scope,
    include: changes.include ?? plan.include,
    exclude: changes.exclude ?? plan.exclude,
    maxDepth: changes.maxDepth ?? plan.maxDepth,
    trapLimit: changes.trapLimit,
    render: changes.render ?? plan.render,
    renderByHost: changes.renderByHost,
    ...changes.ownerRules,
    types: changes.types ?? plan.types,
    removals: plan.removals,
  };
}
