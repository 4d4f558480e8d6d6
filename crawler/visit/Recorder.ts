import { urlKey } from '../../common/index.js';
import type { PageDigest, SitemapDigest } from '../parse/digest.js';
import type { Revisions } from '../refresh/Revisions.js';
import type { Verdict } from '../scope/ScopeRules.js';
import type { TrapDetector } from '../scope/TrapDetector.js';
import type { CrawlStore } from '../store/CrawlStore.js';
import type { PageShelf } from '../store/PageShelf.js';
import { isSitemapKey, type UrlState } from '../store/UrlState.js';
import { type Admission, Lateness } from './Admission.js';
import type { Hop, Trip } from './Trip.js';

const NOFOLLOW: Verdict = { status: 'nofollow', detail: 'the links to it are marked nofollow' };

/** Writes down what a visit found. It is synchronous, so that an outcome and its new links are in the same commit. */
export class Recorder {
  constructor(
    private readonly store: CrawlStore,
    private readonly shelf: PageShelf,
    private readonly revisions: Revisions,
    private readonly admission: Admission,
    private readonly traps: TrapDetector,
  ) {}

  record(entryKey: string, trip: Trip): void {
    const entry = this.store.urls.get(entryKey) as UrlState;
    if (isSitemapKey(entryKey)) return this.recordSitemapVisit(entryKey, entry, trip);
    const { url, ending } = trip;
    const wasSentElsewhere = urlKey(url) !== entryKey && !this.store.rules.removed(entry.url);
    if (wasSentElsewhere && ending.kind === 'page' && this.revisions.sentToLogin(entryKey, entry, ending.version))
      return;
    if (ending.kind === 'page' && ending.redirect !== undefined)
      return this.recordMetaRefresh(entry, trip, ending.redirect);

    this.recordHops(entry, trip.hops, url, ending.kind === 'page' ? ending.version.facts.hash : undefined);
    const key = urlKey(url);
    const state = this.stateOf(url, entry);
    // `remove` may have come in during the visit.
    const removed = this.store.rules.removed(url);
    if (removed) return this.shelf.drop(key, state, removed);
    switch (ending.kind) {
      case 'page':
        return this.recordPage(key, state, ending);
      case 'unchanged':
        return state.page ? this.revisions.unchanged(key, state, state.page) : this.admission.requeue(key, state);
      case 'rejection':
        return this.revisions.rejected(key, state, ending.verdict);
      case 'sitemap':
        return this.recordSitemap(key, state, ending);
      case 'known':
    }
  }

  private recordPage(
    key: string,
    visited: UrlState,
    { version, objection, shape, links, unfollowed }: PageDigest,
  ): void {
    const { url } = version.entry.header;
    const { hash } = version.facts;
    const page = { url, hash, shape, originalUrl: this.shelf.ownerOf(hash, key)?.state.url };
    const parent = visited.from === undefined ? undefined : this.store.urls.get(urlKey(visited.from));
    const lineage = visited.lineage?.hash === hash ? visited.lineage : this.traps.trace(page, parent);
    const state = { ...visited, lineage };
    if (this.revisions.heldForLogin(key, state, version.facts)) return;
    if (objection) this.revisions.rejected(key, state, objection);
    else this.revisions.fetched(key, state, version);

    const depth = state.depth + 1;
    const trapOf = this.traps.judgeLinksOf(page, lineage);
    for (const link of links) {
      if (this.admission.isKnown(link, depth)) continue;
      const trap = trapOf(link);
      this.admission.admit(link, {
        depth,
        from: url,
        withheld: trap === undefined ? undefined : { status: 'trap', detail: trap },
      });
    }
    for (const link of unfollowed) {
      if (!this.admission.isKnown(link, depth)) this.admission.admit(link, { depth, from: url, withheld: NOFOLLOW });
    }
  }

  private recordMetaRefresh(entry: UrlState, { hops, url }: Trip, targetUrl: string): void {
    // Reloading under another spelling of its own address is a loop too.
    if (urlKey(targetUrl) !== urlKey(url))
      this.admission.admit(targetUrl, { depth: entry.depth, from: url, hops: (entry.hops ?? 0) + hops.length + 1 });
    this.recordHops(entry, [...hops, { url, isPermanent: true }], targetUrl);
    const key = urlKey(url);
    if (key === urlKey(targetUrl) || !this.shelf.resolve(key))
      this.shelf.drop(key, this.stateOf(url, entry), { status: 'failed', detail: 'redirect loop' });
  }

  private recordHops(entry: UrlState, hops: readonly Hop[], targetUrl: string, targetHash?: string): void {
    if (hops.length === 0) return;
    const isPermanent = hops.every((hop) => hop.isPermanent);
    const done = new Set([urlKey(targetUrl)]);
    for (const { url } of hops) {
      const key = urlKey(url);
      if (done.has(key)) continue;
      done.add(key);
      const removed = this.store.rules.removed(url);
      if (removed) this.shelf.drop(key, this.stateOf(url, entry), removed);
      else this.revisions.redirected(key, this.stateOf(url, entry), { targetUrl, targetHash, isPermanent });
    }
  }

  private recordSitemapVisit(key: string, state: UrlState, { ending }: Trip): void {
    if (ending.kind === 'sitemap') return this.recordSitemap(key, state, ending);
    // Nothing named the sitemap at the usual address, so a site that has none there has done nothing wrong.
    const isGuess = state.from === undefined;
    if (ending.kind === 'rejection' && !isGuess)
      this.store.urls.settle(key, state, ending.verdict.status, ending.verdict.detail);
    else this.store.urls.settle(key, state, 'sitemap', 'none was found here');
  }

  private recordSitemap(key: string, state: UrlState, { pages, sitemaps }: SitemapDigest): void {
    const { url: from, depth } = state;
    this.shelf.drop(key, state, { status: 'sitemap', detail: `it lists ${pages.length + sitemaps.length} URLs` });
    for (const url of pages) this.admission.admit(url, { depth, from, lateness: Lateness.listed });
    for (const url of sitemaps) this.admission.admitSitemap(url, { depth, from, hops: (state.hops ?? 0) + 1 });
  }

  /** A redirect's target is as close to a seed as the URL that led to it. */
  private stateOf(url: string, entry: UrlState): UrlState {
    const known = this.store.urls.get(urlKey(url));
    if (!known) return { url, status: 'queued', depth: entry.depth, from: entry.from ?? entry.url };
    return known.depth > entry.depth ? { ...known, depth: entry.depth } : known;
  }
}
