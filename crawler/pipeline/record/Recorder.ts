import { hostOf, urlKey } from '../../../common/index.js';
import type { PageResult, SitemapResult } from '../parse/parseResult.js';
import type { Revisions } from '../review/Revisions.js';
import type { Verdict } from '../../frontier/scope/ScopeRules.js';
import type { TrapDetector } from '../../frontier/scope/TrapDetector.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import { ownerKey, type Deduplicator } from './Deduplicator.js';
import { isSitemapKey, type UrlState } from '../../state/UrlState.js';
import { STATE_PREFIX } from '../../state/UrlTable.js';
import { type Admission, Lateness } from '../../frontier/Admission.js';
import type { Hop, Trip } from '../request/FetchResult.js';

/** Whether a URL is among those that are to be recorded here. */
type Ownership = (url: string) => boolean;

const NOFOLLOW: Verdict = { status: 'nofollow', detail: 'the links to it are marked nofollow' };
const LOOP: Verdict = { status: 'failed', detail: 'redirect loop' };

/** Writes down what a visit found. It is synchronous, so that an outcome and its new links are in the same commit. */
export class Recorder {
  constructor(
    private readonly store: CrawlStore,
    private readonly deduplicator: Deduplicator,
    private readonly revisions: Revisions,
    private readonly admission: Admission,
    private readonly traps: TrapDetector,
    private readonly notify: (notice: string) => void,
  ) {}

  /** Afterwards the frontier entry is gone, whatever happened. */
  record(entryKey: string, trip: Trip): void {
    const { store } = this;
    const entry = store.urls.get(entryKey) as UrlState;
    if (isSitemapKey(entryKey)) return this.recordSitemapVisit(entryKey, entry, trip);
    if (this.endsAtLogin(entryKey, entry, trip)) return;
    this.recordPart(entry, trip, (url) => store.holds(url));
    if (trip.hops.length === 0) return;
    const elsewhere = [...trip.hops, trip].filter(({ url }) => !store.holds(url));
    for (const host of new Set(elsewhere.map(({ url }) => hostOf(url))))
      store.hostLeases.send(host, { kind: 'trip', entry, trip });
  }

  /** A trip that crosses the hosts of several crawlers is recorded by each for its own. */
  recordPart(entry: UrlState, trip: Trip, isOwn: Ownership): void {
    const { hops, url, ending } = trip;
    if (ending.kind === 'page' && ending.redirect !== undefined)
      return this.recordMetaRefresh(entry, trip, ending.redirect, isOwn);
    this.recordHops(entry, hops, url, isOwn, ending.kind === 'page' ? ending.version.facts.hash : undefined);
    if (isOwn(url)) this.recordArrival(entry, trip);
  }

  /** Most of what recording a trip will read. */
  keysFor({ ending }: Trip, { depth, from }: UrlState): string[] {
    const stateKeys = (urls: string[]): string[] =>
      urls
        .filter((url) => this.store.holds(url) && !this.admission.isKnown(url, depth + 1))
        .map((url) => STATE_PREFIX + urlKey(url));
    if (ending.kind === 'sitemap') return stateKeys(ending.pages);
    if (ending.kind !== 'page') return [];
    const parent = from === undefined ? [] : [STATE_PREFIX + urlKey(from)];
    return [
      ownerKey(ending.version.facts.hash),
      ...parent,
      ...stateKeys(ending.links),
      ...stateKeys(ending.unfollowed),
    ];
  }

  private endsAtLogin(key: string, entry: UrlState, { url, ending }: Trip): boolean {
    if (urlKey(url) === key || this.store.rules.removed(entry.url)) return false;
    const facts = ending.kind === 'page' ? ending.version.facts : this.store.urls.get(urlKey(url))?.page;
    return facts !== undefined && this.revisions.sentToLogin(key, entry, url, facts);
  }

  private recordArrival(entry: UrlState, { url, ending }: Trip): void {
    const key = urlKey(url);
    const state = { ...this.stateOf(url, entry), hops: undefined };
    // `remove` may have come in during the visit.
    const removed = this.store.rules.removed(url);
    if (removed) return this.deduplicator.drop(key, state, removed);
    switch (ending.kind) {
      case 'page':
        return this.recordPage(key, state, ending);
      case 'unchanged':
        return state.page ? this.revisions.unchanged(key, state, state.page) : this.admission.requeue(key, state);
      case 'rejection':
        return this.revisions.rejected(key, state, ending.verdict);
      case 'sitemap':
        return this.recordSitemap(key, state, ending);
      case 'elsewhere':
        return this.admission.admit(url, { depth: entry.depth, from: entry.url });
    }
  }

  private recordPage(key: string, visited: UrlState, digest: PageResult): void {
    const { version, objection, shape, links, unfollowed } = digest;
    const { url } = version.entry.header;
    const { hash } = version.facts;
    const page = { url, hash, shape, originalUrl: this.deduplicator.ownerOf(hash, key)?.state.url };
    const parent = visited.from === undefined ? undefined : this.store.urls.get(urlKey(visited.from));
    const lineage = visited.lineage?.hash === hash ? visited.lineage : this.traps.trace(page, parent);
    const state = { ...visited, lineage, cameCloser: undefined };
    if (this.revisions.heldForLogin(key, state, version.facts)) return;
    if (objection) this.revisions.rejected(key, state, objection);
    else this.revisions.fetched(key, state, version);
    if (digest.hasMoreLinks) this.notify(`${url} is past the limit on links, so only its first ${links.length} count.`);

    const depth = state.depth + 1;
    const trapOf = this.traps.judgeLinksOf(page, lineage);
    for (const link of links) {
      if (this.admission.isKnown(link, depth)) continue;
      const trap = trapOf(link);
      const withheld: Verdict | undefined = trap === undefined ? undefined : { status: 'trap', detail: trap };
      this.admission.admit(link, { depth, from: url, withheld });
    }
    for (const link of unfollowed) {
      if (!this.admission.isKnown(link, depth)) this.admission.admit(link, { depth, from: url, withheld: NOFOLLOW });
    }
  }

  /** It is found only after parsing, so its target gets a visit of its own. */
  private recordMetaRefresh(entry: UrlState, trip: Trip, targetUrl: string, isOwn: Ownership): void {
    const hops = [...trip.hops, { url: trip.url, isPermanent: true }];
    const sighting = { depth: entry.depth, from: trip.url, hops: (entry.hops ?? 0) + hops.length };
    const [key, targetKey] = [urlKey(trip.url), urlKey(targetUrl)];
    this.recordHops(entry, hops, targetUrl, isOwn);
    if (hops.some(({ url }) => urlKey(url) === targetKey)) {
      // It may have set a cookie. If not, the limit on redirects ends this.
      if (isOwn(targetUrl))
        this.admission.requeue(targetKey, { ...this.stateOf(targetUrl, entry), hops: sighting.hops });
    } else if (isOwn(trip.url)) {
      this.admission.admit(targetUrl, sighting);
      const isLoop =
        !this.deduplicator.resolve(key) &&
        !this.store.urls.get(targetKey)?.queued &&
        this.store.urls.get(targetKey)?.status === 'redirect';
      if (isLoop) this.deduplicator.drop(key, this.stateOf(trip.url, entry), LOOP);
    }
  }

  private recordHops(
    entry: UrlState,
    hops: readonly Hop[],
    targetUrl: string,
    isOwn: Ownership,
    targetHash?: string,
  ): void {
    if (hops.length === 0) return;
    const isPermanent = hops.every((hop) => hop.isPermanent);
    const done = new Set([urlKey(targetUrl)]);
    for (const { url } of hops) {
      const key = urlKey(url);
      if (done.has(key) || !isOwn(url)) continue;
      done.add(key);
      const removed = this.store.rules.removed(url);
      if (removed) this.deduplicator.drop(key, this.stateOf(url, entry), removed);
      else this.revisions.redirected(key, this.stateOf(url, entry), { targetUrl, targetHash, isPermanent });
    }
  }

  private recordSitemapVisit(key: string, state: UrlState, { ending }: Trip): void {
    if (ending.kind === 'sitemap') return this.recordSitemap(key, state, ending);
    const verdict = ending.kind === 'rejection' ? ending.verdict : undefined;
    // Nothing named the sitemap at the usual address, so there only a passing fault is worth reporting and retrying.
    const isPassing =
      verdict?.status === 'failed' && /^(?:HTTP (?:5|429)|connection|timed out|host)/.test(verdict.detail);
    if (verdict && (state.from !== undefined || isPassing))
      this.store.urls.settle(key, state, verdict.status, verdict.detail);
    else this.store.urls.settle(key, state, 'sitemap', 'none was found here');
  }

  private recordSitemap(key: string, state: UrlState, { pages, sitemaps }: SitemapResult): void {
    const { url: from, depth } = state;
    this.deduplicator.drop(key, state, {
      status: 'sitemap',
      detail: `it lists ${pages.length + sitemaps.length} URLs`,
    });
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
