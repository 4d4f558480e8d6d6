import { hostOf, urlKey } from '../../common/index.js';
import { rulesOf } from '../frontier/scope/ScopeRules.js';
import { RULED_OUT } from '../frontier/scope/OwnerRules.js';
import { isViewOf, namesSubject, subjectOf } from '../frontier/urls/views.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import type { UrlState } from '../state/UrlState.js';

/** A site of the user's that has lost more URLs to `noindex` and `nofollow` than it has pages. */
export interface TaggedSite {
  host: string;
  urls: number;
  pages: number;
}

/** Counts what robots tags cost each site in one run. A site's histories and forms are meant to be marked, and do not count. */
export class RobotsTagToll {
  private readonly lostByHost = new Map<string, number>();

  constructor(private readonly store: CrawlStore) {}

  settled({ url, status, detail, from }: UrlState): void {
    if ((status !== 'noindex' && status !== 'nofollow') || detail === RULED_OUT.detail) return;
    const rules = rulesOf(this.store);
    const host = hostOf(url);
    if (!rules.seeds.isOwnSite(host) || rules.overridesFor(from ?? url)) return;
    const parent = from === undefined ? undefined : this.store.urls.get(urlKey(from));
    const isOfSideline =
      parent?.status === 'noindex' && parent.depth > 0 && (status === 'nofollow' || url.includes('?'));
    if (isOfSideline || (parent && isAbout(url, parent.url))) return;
    this.lostByHost.set(host, (this.lostByHost.get(host) ?? 0) + 1);
  }

  sites(): TaggedSite[] {
    return [...this.lostByHost]
      .map(([host, urls]) => ({ host, urls, pages: this.store.tallies.of(host).pages }))
      .filter(({ urls, pages }) => urls > pages);
  }
}

const isAbout = (link: string, pageUrl: string): boolean =>
  isViewOf(link, pageUrl) || (!link.startsWith(pageUrl) && namesSubject(link, subjectOf(pageUrl)));
