import { UrlPattern, UrlRules } from '../../../common/index.js';
import type { CrawlPlan } from '../../state/CrawlPlan.js';
import type { RobotsOverrides, Verdict } from '../../state/UrlState.js';

export const RULED_OUT: Verdict = { status: 'noindex', detail: 'one of your rules says "index": false' };

export interface SiteRules {
  include: UrlPattern[];
  exclude: UrlPattern[];
  ignoresRobotsTags: boolean;
}

/** What the settings `sites` and `rules` say about crawling a URL. */
export class OwnerRules {
  readonly isEmpty: boolean;
  private readonly sites = new Map<string, SiteRules>();
  private readonly rules: UrlRules;

  constructor({ sites = {}, rules = [] }: CrawlPlan) {
    const compile = (texts: string[] = []): UrlPattern[] => texts.map((text) => new UrlPattern(text));
    for (const [host, { include, exclude, ignoreRobotsTags = false }] of Object.entries(sites))
      this.sites.set(host, {
        include: compile(include),
        exclude: compile(exclude),
        ignoresRobotsTags: ignoreRobotsTags,
      });
    this.rules = new UrlRules(rules);
    this.isEmpty = this.sites.size + rules.length === 0;
  }

  site(host: string): SiteRules | undefined {
    return this.sites.get(host);
  }

  /** A rule wins over the site's setting. It can forbid anywhere, but allow only on the user's own sites. */
  overrides(url: string, site: SiteRules | undefined, isOwnSite: boolean): RobotsOverrides | undefined {
    const [index, follow] = (['index', 'follow'] as const).map((property) => {
      const ruled = this.rules.deciding(url, property)?.[property];
      return ruled === false || (ruled && isOwnSite) ? ruled : site?.ignoresRobotsTags || undefined;
    });
    return index === undefined && follow === undefined ? undefined : { index, follow };
  }

  /** Whether a rule asks for the URL, which is then never taken for a trap. */
  wants(url: string): boolean {
    return (['index', 'follow'] as const).some((property) => this.rules.deciding(url, property)?.[property] === true);
  }
}
