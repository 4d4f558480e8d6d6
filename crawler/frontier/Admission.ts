import QuickLRU from 'quick-lru';
import { hostOf, type Login, originOf, toSourceUrl, urlKey, withoutRoute } from '../../common/index.js';
import { type FamilyGate, isOfStoppedFamily } from './families/FamilyGate.js';
import type { Sites } from './plan/Sites.js';
import { actionIn, signsOut, withoutTokens } from './urls/actionAddresses.js';
import { isSameForm } from './urls/signInAddresses.js';
import { registrableDomain } from './urls/hosts.js';
import { type Candidate, rulesOf, type ScopeRules } from './scope/ScopeRules.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import {
  type Doubt,
  HOST_IS_DOWN,
  isParked,
  SIGN_IN_FORM,
  sitemapKey,
  type UrlState,
  type Verdict,
} from '../state/UrlState.js';
import type { Sighting } from '../state/Message.js';
import { afterListing } from './freshness/observations.js';

const RECENT_URLS = 50_000;
const MAX_SITEMAP_NESTING = 3;
const MAX_SITEMAPS_PER_HOST = 5000;
const UNLIKELY_PAGE =
  /\.(?:png|jpe?g|gif|svgz?|webp|avif|ico|bmp|tiff?|pdf|epub|zip|gz|tgz|bz2|xz|7z|rar|tar|jar|deb|rpm|dmg|exe|msi|iso|mp[34]|m4[av]|ogg|wav|webm|avi|mov|css|js|json|xml|txt|csv|docx?|xlsx?|pptx?|woff2?|ttf)$/i;

/** What is added to a URL's depth to give its place in the queue. */
export const Lateness = {
  /** Linked pages matter more than those that only a sitemap lists. */
  listed: 2,
  /** A name proves nothing, as `/wiki/Node.js` shows, so these are still fetched. */
  unlikelyPage: 1000,
  /** Pages that keep failing must not stand in front of those that were never asked for. */
  retry: 2000,
} as const;

/** Lets the URLs that are found into the frontier, or parks them with the reason. */
export class Admission {
  /** The least depth at which recent URLs were judged. Most links are repeats, and this spares them the database. */
  private readonly recent = new QuickLRU<string, number>({ maxSize: RECENT_URLS });
  private rulesOfRecent?: ScopeRules;

  constructor(
    private readonly store: CrawlStore,
    private readonly sites: Sites,
    private readonly maxUrlLength: number,
    private readonly families: Pick<FamilyGate, 'staysStopped'>,
  ) {}

  isKnown(url: string, depth: number): boolean {
    return this.unknownAmong([url], depth).length === 0;
  }

  unknownAmong(urls: readonly string[], depth: number): string[] {
    if (this.rulesOfRecent !== rulesOf(this.store)) {
      this.recent.clear();
      this.rulesOfRecent = rulesOf(this.store);
    }
    return urls.filter((url) => (this.recent.get(url) ?? Infinity) > depth);
  }

  admit(foundUrl: string, sighting: Sighting): void {
    this.letIn(foundUrl, sighting);
    if (sighting.changedAt === undefined || !this.store.holds(foundUrl)) return;
    const { urls, pending } = this.store;
    const key = urlKey(this.asListed(foundUrl));
    const state = urls.get(key);
    const freshness = state && afterListing(state, sighting, pending.quick?.round);
    if (freshness) urls.save(key, { ...state, freshness });
  }

  /** Queues a URL that has been here before. */
  requeue(key: string, state: UrlState): void {
    const lateness =
      state.status === 'failed' && state.depth > 0 && !state.detail?.startsWith(HOST_IS_DOWN) ? Lateness.retry : 0;
    const waiting =
      isParked(state.status) && !state.page ? { ...state, status: 'queued' as const, detail: undefined } : state;
    this.store.urls.enqueue(key, { ...waiting, isPutLast: undefined }, priorityOf(state) + lateness);
  }

  /** `depth` is what the pages in it get. */
  admitSitemap(url: string, sighting: Sighting): void {
    const { depth, from, hops = 0, isFeed } = sighting;
    const { urls, tallies, hostLeases } = this.store;
    if (!this.store.holds(url)) return hostLeases.send(hostOf(url), { kind: 'sitemap', url, sighting });
    const key = sitemapKey(urlKey(url));
    const known = tallies.of(hostOf(url)).sitemaps;
    // The first one too many says so for all the rest.
    if (known > MAX_SITEMAPS_PER_HOST || urls.get(key)) return;
    const state: UrlState = { url, status: 'queued', depth, from, hops, isFeed };
    const verdict = pastSitemapLimit(known, hops) ?? this.sitemapObjection(url, from ?? url);
    if (verdict) urls.settle(key, state, verdict.status, verdict.detail);
    // A feed goes before the pages beside it, so that they are stored with their dates at once.
    else urls.enqueue(key, state, isFeed ? depth - 1 : depth + hops);
  }

  objection(candidate: Candidate): Verdict | undefined {
    return rulesOf(this.store).objection(candidate) ?? this.tooLong(candidate.url) ?? this.acts(candidate.url);
  }

  /** Whether a URL outside the scope must not even be asked for on the way to one inside it. */
  forbidsRequest(url: string): boolean {
    const rules = rulesOf(this.store);
    const verdict = rules.removed(url) ?? rules.excluded(url) ?? this.tooLong(url) ?? this.acts(url);
    return verdict !== undefined || rules.seeds.isOnlyMirrored(hostOf(url));
  }

  /** A sitemap may lie outside the scope's path and patterns, but only within the domain of the site that names it. */
  sitemapObjection(url: string, namedBy: string): Verdict | undefined {
    const rules = rulesOf(this.store);
    const host = hostOf(url);
    const isNear = rules.seeds.isOwnSite(host) || registrableDomain(host) === registrableDomain(hostOf(namedBy));
    if (!isNear)
      return { status: 'out-of-scope', detail: 'it is a sitemap in another domain; name it as a seed to use it' };
    if (rules.seeds.isOnlyMirrored(host) && !rules.seeds.mirroringSeed(url)) return rules.uncovered(url);
    return rules.removed(url) ?? this.tooLong(url);
  }

  private letIn(foundUrl: string, sighting: Sighting): void {
    const { depth, from, withheld, doubt, hops, lateness = 0 } = sighting;
    const { urls, hostLeases } = this.store;
    const tooLong = this.tooLong(foundUrl);
    const url = tooLong ? `${foundUrl.slice(0, this.maxUrlLength)}...` : this.asListed(foundUrl);
    if (!withheld && !doubt && lateness === 0 && !tooLong) this.recent.set(url, depth);
    if (!this.store.holds(url)) return hostLeases.send(hostOf(url), { kind: 'link', url, sighting });
    const key = urlKey(url);
    const known = this.withFeedDate(key, urls.get(key), sighting);
    if (known && (known.page || !isParked(known.status))) {
      if (doubt && !known.doubt) this.recent.set(url, depth);
      const isVouchedFor = !withheld && rankOf(doubt) < rankOf(known.doubt);
      return this.bringCloser(key, isVouchedFor ? urls.save(key, { ...known, doubt, from }) : known, depth, from);
    }

    const state: UrlState = Object.assign({}, known, {
      url,
      status: 'queued' as const,
      detail: undefined,
      depth: Math.min(depth, known?.depth ?? depth),
      from,
      hops,
      doubt,
      feedDate: known?.feedDate ?? sighting.feedDate,
    });
    if (isOfStoppedFamily(known?.detail) && this.families.staysStopped(state)) return;
    const verdict = this.objection(state) ?? withheld;
    if (!verdict) urls.enqueue(key, state, priorityOf(state) + lateness);
    else if (!known || (verdict !== withheld && (known.status !== verdict.status || depth < known.depth)))
      urls.settle(key, state, verdict.status, verdict.detail);
  }

  /** A page that was stored with no date is read again, to be stored with this one. */
  private withFeedDate(key: string, known: UrlState | undefined, { feedDate }: Sighting): UrlState | undefined {
    if (!known || feedDate === undefined || known.feedDate !== undefined) return known;
    if (known.page && !known.page.isDated) this.requeue(key, { ...known, feedDate, needsBody: true });
    else this.store.urls.save(key, { ...known, feedDate });
    return this.store.urls.get(key);
  }

  /** Under --max-depth, the links of a page that has come closer may now be within reach, so it is read again. */
  private bringCloser(key: string, known: UrlState, depth: number, from?: string): void {
    if (depth >= known.depth) return;
    const state = { ...known, depth, from: known.doubt ? known.from : from, cameCloser: true };
    const hasLinks = known.page !== undefined || ['duplicate', 'redirect', 'noindex'].includes(known.status);
    if (known.queued || (hasLinks && this.store.plan.maxDepth !== undefined)) this.requeue(key, state);
    else this.store.urls.save(key, state);
  }

  private tooLong(url: string): Verdict | undefined {
    return url.length > this.maxUrlLength
      ? { status: 'refused', detail: `its address is longer than ${this.maxUrlLength} characters` }
      : undefined;
  }

  /** A crawler with a login must change nothing. A seed is the user's word that its address does not. */
  private acts(url: string): Verdict | undefined {
    if (!this.sites.hasLogins) return undefined;
    const login = this.loginFor(url);
    if (!login || rulesOf(this.store).seeds.seedWithKey(urlKey(url))) return undefined;
    const hasSession =
      login.form ?? login.cookies ?? Object.keys(login.headers ?? {}).find((name) => /^cookie$/i.test(name));
    if (hasSession && signsOut(url)) return { status: 'out-of-scope', detail: 'it would log the crawler out' };
    // Some sites end the session of whoever comes back to the form.
    if (login.form && isSameForm(url, login.form.url)) return SIGN_IN_FORM;
    const action = actionIn(url);
    return action === undefined
      ? undefined
      : {
          status: 'out-of-scope',
          detail: `${action}, and the crawler has a login; if it is harmless, name it as a seed`,
        };
  }

  /** A route is a page only where scripts are run, and an action's token is a secret of the session. */
  private asListed(foundUrl: string): string {
    const isPlain = foundUrl.includes('#') && rulesOf(this.store).renderMode(foundUrl) === 'never';
    const url = isPlain ? withoutRoute(foundUrl) : foundUrl;
    return this.acts(url) ? withoutTokens(url) : url;
  }

  private loginFor(url: string): Login | undefined {
    return this.sites.login(originOf(toSourceUrl(url, rulesOf(this.store).seeds.mirroringSeed(url)?.mirror)));
  }
}

function pastSitemapLimit(known: number, nesting: number): Verdict | undefined {
  if (nesting > MAX_SITEMAP_NESTING)
    return { status: 'refused', detail: `it is a sitemap within more than ${MAX_SITEMAP_NESTING} indexes` };
  return known === MAX_SITEMAPS_PER_HOST
    ? { status: 'refused', detail: `only the first ${MAX_SITEMAPS_PER_HOST} sitemaps of a host are read` }
    : undefined;
}

const rankOf = (doubt?: Doubt): number => (doubt ? (doubt.source === 'spent' ? 2 : 1) : 0);

function priorityOf({ url, depth }: UrlState): number {
  return depth > 0 && UNLIKELY_PAGE.test(url) ? depth + Lateness.unlikelyPage : depth;
}
