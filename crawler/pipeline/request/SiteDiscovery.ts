import { cleanUrl, hostOf, originOf, parseWebUrl, toListedUrl } from '../../../common/index.js';
import type { Source } from '../../fetch/Sources.js';
import type { RobotsRules } from '../../fetch/robots/RobotsRules.js';
import type { HostGates } from '../../frontier/schedule/HostGates.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import type { Admission } from '../../frontier/Admission.js';
import { rulesOf } from '../../frontier/scope/ScopeRules.js';

const NOTABLE_DELAY_SECONDS = 5;

/** Acts on what a site's robots.txt says beside its rules: the delay, and where its sitemaps are. */
export class SiteDiscovery {
  private readonly originsSeen = new Set<string>();

  constructor(
    private readonly store: CrawlStore,
    private readonly gates: HostGates,
    private readonly admission: Admission,
    private readonly notify: (notice: string) => void,
  ) {}

  /** `rules` is missing for a site whose robots.txt is ignored. */
  siteReached(listedUrl: string, source: Source, rules?: RobotsRules): void {
    if (source.isFolder) return;
    const host = hostOf(listedUrl);
    const origin = originOf(source.url);
    const crawlDelay = rules?.crawlDelay ?? 0;
    this.gates.throttle(host).setCrawlDelay(origin, crawlDelay);
    const { seeds, plan } = rulesOf(this.store);
    if (!seeds.isOwnSite(host) || this.originsSeen.has(origin)) return;
    this.originsSeen.add(origin);
    if (crawlDelay >= NOTABLE_DELAY_SECONDS)
      this.notify(`${origin}/robots.txt asks for ${crawlDelay} s between requests.`);
    if (plan.maxDepth === 0) return;
    for (const address of rules?.sitemaps ?? []) {
      const url = parseWebUrl(address, origin);
      if (url)
        this.admission.admitSitemap(toListedUrl(cleanUrl(url), source.mirror), {
          depth: 1,
          from: `${originOf(listedUrl)}/robots.txt`,
        });
    }
    this.admission.admitSitemap(`${source.mirror?.listedAs ?? `${origin}/`}sitemap.xml`, { depth: 1 });
  }
}
