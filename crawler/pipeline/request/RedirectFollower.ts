import { EXTRACTORS, routeOf, hostOf, urlKey } from '../../../common/index.js';
import { asFetchError, CrawlStopped } from '../../fetch/FetchError.js';
import type { Admission } from '../../frontier/Admission.js';
import type { PageLimits } from '../../frontier/schedule/PageLimits.js';
import { rulesOf } from '../../frontier/scope/ScopeRules.js';
import { registrableDomain } from '../../frontier/urls/hosts.js';
import { carriesReturnAddress } from '../../frontier/urls/signInAddresses.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import { isSitemapKey, type UrlState, type Verdict } from '../../state/UrlState.js';
import { rejection } from '../parse/parseResult.js';
import type { FetchResult, Hop, UnparsedOutcome } from './FetchResult.js';
import type { Answer, PageGetter, PageRequest } from './PageGetter.js';
import type { SeedRedirects } from './SeedRedirects.js';

/** The most requests outside the scope in a row, on the way to a cookie and back. */
const MAX_DETOUR_HOPS = 3;

export interface RedirectFollowerParts {
  store: CrawlStore;
  getter: PageGetter;
  admission: Admission;
  limits: PageLimits;
  seedRedirects: SeedRedirects;
  maxRedirects: number;
}

/** The fetch stage: asks for a queued URL and follows its redirects. Each hop is judged anew. */
export class RedirectFollower {
  constructor(private readonly parts: RedirectFollowerParts) {}

  /** `claim` waits until no other visit is fetching a URL. */
  async fetch(
    key: string,
    entry: UrlState,
    claim: (key: string) => Promise<void>,
  ): Promise<FetchResult<UnparsedOutcome>> {
    const { store, seedRedirects, maxRedirects } = this.parts;
    const seed = rulesOf(store).seeds.seedWithKey(key);
    const expects = isSitemapKey(key) ? 'sitemap' : seed ? 'either' : 'page';
    const hops: Hop[] = [];
    let request: PageRequest = { url: entry.url, expects };
    while (hops.length + (entry.hops ?? 0) <= maxRedirects) {
      const verdict = this.objection(key, entry, request.url);
      if (verdict) {
        const back = hops.at(-1)?.isPermanent === false ? await this.detour(key, entry, request) : undefined;
        if (!back) return { key, entry, hops, url: request.url, outcome: { kind: 'rejection', verdict } };
        request = back;
      }
      const { url } = request;
      if (expects !== 'sitemap') {
        if (hops.length > 0) await claim(urlKey(url));
        const known = store.urls.get(urlKey(url));
        if (hops.length > 0 && this.isForAnotherVisit(entry, url, known))
          return { key, entry, hops, url, outcome: { kind: 'deferred' } };
        const needsLinks = known?.cameCloser && store.plan.maxDepth !== undefined;
        request.stored = known?.needsBody || needsLinks || this.needsShell(url, known) ? undefined : known?.page;
      }
      const answer = await this.ask(request, hops.length === 0 && seed?.schemeGuessed === true && !entry.page);
      if (answer.kind !== 'redirect') return { key, entry, hops, url, outcome: answer };
      hops.push({ url, isPermanent: answer.isPermanent });
      // A seed that gave a page and now points elsewhere for a while has most likely met an outage or a login.
      if (seed && (answer.isPermanent || !entry.page)) seedRedirects.follow(seed, answer.url);
      // As in a browser, a route outlasts a redirect.
      request = { url: answer.url + routeOf(url), exactUrl: answer.exactUrl, expects };
    }
    const isLoop = new Set(hops.map((hop) => hop.url)).size < hops.length;
    const detail = isLoop ? 'redirect loop' : `too many redirects: more than ${maxRedirects}`;
    return { key, entry, hops: [], url: entry.url, outcome: rejection('failed', detail) };
  }

  /**
   * Sites send a new visitor through an address that sets a cookie, and it may lie outside the scope. Only its headers
   * are read. Resolves to the request that it leads back to, if it does.
   */
  private async detour(key: string, entry: UrlState, first: PageRequest): Promise<PageRequest | undefined> {
    let request = first;
    for (let count = 0; count < MAX_DETOUR_HOPS && this.mayPassThrough(request.url, entry.url); count++) {
      const answer = await this.ask({ ...request, skipsBody: true }, false);
      if (answer.kind !== 'redirect') break;
      request = { url: answer.url, exactUrl: answer.exactUrl, expects: first.expects };
      if (!this.objection(key, entry, answer.url)) return request;
    }
    return undefined;
  }

  /** A page that may be rendered is asked for whole, since its content can change while its ETag does not. */
  private needsShell(url: string, known?: UrlState): boolean {
    const mode = known?.page ? rulesOf(this.parts.store).renderMode(url) : 'never';
    if (mode !== 'always') return mode === 'auto' && known?.page?.isHollow === true;
    return (EXTRACTORS.forFile(url)?.type ?? 'html') === 'html';
  }

  private mayPassThrough(url: string, pageUrl: string): boolean {
    const [host, pageHost] = [hostOf(url), hostOf(pageUrl)];
    const isSameSite =
      host === pageHost ||
      (carriesReturnAddress(url, pageUrl) && registrableDomain(host) === registrableDomain(pageHost));
    return isSameSite && !this.parts.admission.forbidsRequest(url);
  }

  private isForAnotherVisit(entry: UrlState, url: string, known?: UrlState): boolean {
    if (known?.page) return !known.queued && known.status === 'stored';
    if (known?.copyOf !== undefined && !known.queued && !entry.page) return true;
    return !entry.page && hostOf(url) !== hostOf(entry.url) && this.parts.limits.roomOf(hostOf(url)) <= 0;
  }

  private objection(key: string, entry: UrlState, url: string): Verdict | undefined {
    const { admission, store } = this.parts;
    if (isSitemapKey(key)) return admission.sitemapObjection(url, entry.from ?? entry.url);
    return admission.objection({ url, depth: entry.depth, imported: store.urls.get(urlKey(url))?.imported });
  }

  /** A seed that was typed without a scheme is tried over http when nothing listens for https. */
  private async ask(request: PageRequest, mayTryHttp: boolean): Promise<Answer> {
    try {
      return await this.parts.getter.get(request);
    } catch (thrown) {
      // Whatever an answer sets off in a library costs only that page.
      const error = asFetchError(thrown as Error);
      if (error instanceof CrawlStopped) throw error;
      if (!mayTryHttp || !error.message.startsWith('connection')) return rejection('failed', error.message);
      return { kind: 'redirect', url: request.url.replace('https:', 'http:'), isPermanent: false };
    }
  }
}
