import { hostOf, urlKey } from '../../../common/index.js';
import { type Admission, Lateness } from '../../frontier/Admission.js';
import type { FamilyLearner } from '../../frontier/families/FamilyLearner.js';
import { rulesOf } from '../../frontier/scope/ScopeRules.js';
import type { SightedPage, TrapDetector } from '../../frontier/scope/TrapDetector.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import type { Lineage, Sample, UrlState, Verdict } from '../../state/UrlState.js';
import { ownerKey, STATE_PREFIX } from '../../state/UrlTable.js';
import type { Finding } from '../judge/Finding.js';
import type { PageResult, SitemapResult } from '../parse/parseResult.js';

const NOFOLLOW: Verdict = { status: 'nofollow', detail: 'the links to it are marked nofollow' };
const RULED_NOFOLLOW: Verdict = {
  status: 'nofollow',
  detail: 'one of your rules says "follow": false for the pages that link to it',
};
const ACTION: Verdict = {
  status: 'nofollow',
  detail:
    'the link to it says that it changes something, and the crawler has a login; if it is harmless, name it as a seed',
};

/** What must be noted of a page before it is recorded, for its links to be judged afterwards. */
export interface Trace {
  page: SightedPage;
  lineage: Lineage;
  sample?: Sample;
}

/** Hands the URLs that a page or sitemap names to the frontier. */
export class LinkFollower {
  constructor(
    private readonly store: CrawlStore,
    private readonly admission: Admission,
    private readonly traps: TrapDetector,
    private readonly families: FamilyLearner,
    private readonly notify: (notice: string) => void,
  ) {}

  /** Most of the keys that recording a finding will read. */
  keysFor(finding: Finding): string[] {
    const stateKeys = (urls: string[]): string[] =>
      urls
        .filter((url) => this.store.holds(url) && !this.admission.isKnown(url, finding.depth + 1))
        .map((url) => STATE_PREFIX + urlKey(url));
    if (finding.kind === 'sitemap') return stateKeys(finding.pages);
    if (finding.kind !== 'page') return [];
    const { version, from, links, unfollowed } = finding;
    return [ownerKey(version.facts.hash), STATE_PREFIX + urlKey(from), ...stateKeys(links), ...stateKeys(unfollowed)];
  }

  trace(key: string, state: UrlState, { version, sketch, objection, canonical }: PageResult): Trace {
    const { urls } = this.store;
    const { hash } = version.facts;
    const { url } = version.entry.header;
    const page = { url, hash, originalUrl: urls.ownerOf(hash, key)?.state.url };
    const isSame = state.lineage?.hash === hash;
    const parent = state.from === undefined || (isSame && state.sample) ? undefined : urls.get(urlKey(state.from));
    const defers =
      canonical !== undefined &&
      state.doubt?.view !== undefined &&
      urlKey(canonical) !== key &&
      urls.get(urlKey(canonical))?.page;
    return {
      page,
      lineage: isSame ? state.lineage : this.traps.trace(page, parent),
      sample: this.families.sample(
        { url, sketch, isUnwanted: objection !== undefined, canonical: defers ? canonical : undefined },
        state,
        parent,
      ),
    };
  }

  followPage(
    { links, actions, unfollowed, feeds = [], hasMoreLinks }: PageResult,
    { page, lineage, sample }: Trace,
    depth: number,
  ): void {
    const { admission } = this;
    const from = page.url;
    if (hasMoreLinks) this.notify(`${from} is past the limit on links, so only its first ${links.length} count.`);
    if (!sample?.isBarren || !from.includes('?')) for (const feed of feeds) this.followFeed(feed, from, depth);
    const trapOf = this.traps.judgeLinksOf(page, lineage);
    const unsafe = new Set(actions);
    for (const link of unsafe) admission.admit(link, { depth, from, withheld: ACTION });
    const { owner } = rulesOf(this.store);
    const fresh = admission.unknownAmong(links, depth).filter((link) => !unsafe.has(link));
    const doubts = this.families.doubtsAbout(fresh, from, sample);
    for (const [at, link] of fresh.entries()) {
      const trap = trapOf(link);
      admission.admit(link, {
        depth,
        from,
        doubt: doubts[at],
        withheld: trap === undefined || owner.wants(link) ? undefined : { status: 'trap', detail: trap },
      });
    }
    const withheld = rulesOf(this.store).overridesFor(from)?.follow === false ? RULED_NOFOLLOW : NOFOLLOW;
    for (const link of unfollowed) {
      if (!admission.isKnown(link, depth)) admission.admit(link, { depth, from, withheld });
    }
  }

  followSitemap(
    { pages, sitemaps, hasMore, feedDates, changedAt }: SitemapResult,
    { url: from, depth, hops = 0, isFeed }: UrlState,
  ): void {
    const isNew = (url: string): boolean =>
      this.store.holds(url) && !this.store.urls.get(urlKey(url)) && !this.admission.objection({ url, depth });
    if (isFeed) this.families.sampleFeed(from, pages.some(isNew));
    if (hasMore) {
      const count = (pages.length + sitemaps.length).toLocaleString('en');
      this.notify(
        `The sitemap ${from} lists more than ${count} URLs, so only its first ${count} count. To take more, raise --max-sitemap-urls.`,
      );
    }
    for (const [at, url] of pages.entries())
      this.admission.admit(url, {
        depth,
        from,
        lateness: Lateness.listed,
        feedDate: feedDates?.[at],
        changedAt: changedAt?.[at],
        isFeed: feedDates !== undefined,
      });
    for (const url of sitemaps) this.admission.admitSitemap(url, { depth, from, hops: hops + 1 });
  }

  private followFeed(url: string, from: string, depth: number): void {
    const { admission } = this;
    const rules = rulesOf(this.store);
    const isWanted = rules.seeds.isOwnSite(hostOf(url)) && depth <= (rules.plan.maxDepth ?? Infinity);
    if (isWanted && !admission.forbidsRequest(url)) admission.admitSitemap(url, { depth, from, isFeed: true });
  }
}
