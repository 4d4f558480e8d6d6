import { hostOf, type RenderMode, urlKey, UrlPattern } from '../../../common/index.js';
import type { CrawlPlan } from '../../state/CrawlPlan.js';
import { OwnerRules, type SiteRules } from './OwnerRules.js';
import { describeRemoval, RemovalList } from './removals.js';
import { SeedScopes } from './SeedScopes.js';
import type { RobotsOverrides, Verdict } from '../../state/UrlState.js';

export interface Candidate {
  url: string;
  depth: number;
  /** It came from an archive, and is the user's choice although no seed covers it. */
  imported?: boolean;
}

const outOfScope = (detail: string): Verdict => ({ status: 'out-of-scope', detail });

/** Decides which URLs belong to a crawl. The first rule that objects gives the reason. */
export class ScopeRules {
  readonly seeds: SeedScopes;
  readonly owner: OwnerRules;
  private readonly removals: RemovalList;
  private readonly include: UrlPattern[];
  private readonly exclude: UrlPattern[];

  constructor(readonly plan: CrawlPlan) {
    this.seeds = new SeedScopes(plan.seeds);
    this.owner = new OwnerRules(plan);
    this.removals = new RemovalList(plan.removals);
    this.include = plan.include.map((text) => new UrlPattern(text));
    this.exclude = plan.exclude.map((text) => new UrlPattern(text));
  }

  objection({ url, depth, imported }: Candidate): Verdict | undefined {
    const removed = this.removed(url);
    if (removed || this.seeds.seedWithKey(urlKey(url))) return removed;
    return (
      (imported ? undefined : this.uncovered(url)) ?? this.excluded(url) ?? this.notIncluded(url) ?? this.tooDeep(depth)
    );
  }

  /** Whether the scripts of the page listed under a URL are run. */
  renderMode(url: string): RenderMode {
    const { render = 'never', renderByHost } = this.plan;
    if (!renderByHost) return render;
    const host = [hostOf(url), this.seeds.servingHost(hostOf(url))].find((name) => Object.hasOwn(renderByHost, name));
    return host === undefined ? render : renderByHost[host];
  }

  removed(url: string): Verdict | undefined {
    const removal = this.removals.find(url);
    return removal && { status: 'removed', detail: `you removed ${describeRemoval(removal)}` };
  }

  uncovered(url: string): Verdict | undefined {
    if (this.seeds.covers(url)) return undefined;
    return outOfScope(
      this.seeds.isOwnSite(hostOf(url)) ? 'it is outside the path of every seed' : 'no seed covers its host',
    );
  }

  excluded(url: string): Verdict | undefined {
    const pattern = this.exclude.find((candidate) => candidate.matches(url));
    if (pattern) return outOfScope(`it matches --exclude ${pattern.text}`);
    const ofSite = this.siteOf(url)?.exclude.find((candidate) => candidate.matches(url));
    return ofSite && outOfScope(`it matches ${ofSite.text} in its site's "exclude"`);
  }

  /** What the owner's settings say in place of the robots tags of a page. */
  overridesFor(url: string): RobotsOverrides | undefined {
    if (this.owner.isEmpty) return undefined;
    return this.owner.overrides(url, this.siteOf(url), this.seeds.isOwnSite(hostOf(url)));
  }

  /** A site's own list takes the place of the general one. */
  private notIncluded(url: string): Verdict | undefined {
    const ofSite = this.siteOf(url)?.include ?? [];
    const patterns = ofSite.length > 0 ? ofSite : this.include;
    if (patterns.length === 0 || patterns.some((pattern) => pattern.matches(url))) return undefined;
    return outOfScope(
      ofSite.length > 0 ? `it matches nothing in its site's "include"` : 'it matches no --include pattern',
    );
  }

  private siteOf(url: string): SiteRules | undefined {
    if (this.owner.isEmpty) return undefined;
    return this.owner.site(hostOf(url)) ?? this.owner.site(this.seeds.servingHost(hostOf(url)));
  }

  private tooDeep(depth: number): Verdict | undefined {
    const { maxDepth = Infinity } = this.plan;
    return depth > maxDepth
      ? { status: 'too-deep', detail: `it is more than --max-depth ${maxDepth} links from a seed` }
      : undefined;
  }
}

const rulesByPlan = new WeakMap<CrawlPlan, ScopeRules>();

/** The rules of a crawl's current plan. */
export function rulesOf({ plan }: { plan: CrawlPlan }): ScopeRules {
  let rules = rulesByPlan.get(plan);
  if (!rules) rulesByPlan.set(plan, (rules = new ScopeRules(plan)));
  return rules;
}
