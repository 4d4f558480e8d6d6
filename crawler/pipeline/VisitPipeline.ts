import { hostOf, urlKey } from '../../common/index.js';
import { asFetchError, CrawlStopped } from '../fetch/FetchError.js';
import { type ParseJob, rejection } from './parse/parseResult.js';
import type { Parsers } from './parse/ParserPool.js';
import type { Seed } from '../state/CrawlPlan.js';
import type { PageLimits } from '../frontier/schedule/PageLimits.js';
import type { Verdict } from '../frontier/scope/ScopeRules.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import type { FrontierEntry } from '../state/HostQueues.js';
import { isSitemapKey, type UrlState } from '../state/UrlState.js';
import type { Admission } from '../frontier/Admission.js';
import { Claimant, Claims } from './request/Claims.js';
import type { Answer, PageGetter, PageRequest } from './request/PageGetter.js';
import type { Recorder } from './record/Recorder.js';
import type { SeedRedirects } from './request/SeedRedirects.js';
import type { Ending, Hop, Trip } from './request/FetchResult.js';

interface Journey {
  key: string;
  state: UrlState;
  seed?: Seed;
  claimant: Claimant;
}

type Arrival = Omit<Trip, 'ending'> & { ending: Ending | { kind: 'body'; job: ParseJob } };

/** Takes one frontier entry through its redirects and the parser to the recorder. Each hop is judged anew. */
export class Visitor {
  private readonly claims = new Claims();

  constructor(
    private readonly store: CrawlStore,
    private readonly getter: PageGetter,
    private readonly parsers: Parsers,
    private readonly admission: Admission,
    private readonly seedRedirects: SeedRedirects,
    private readonly recorder: Recorder,
    private readonly limits: PageLimits,
    private readonly maxRedirects: number,
  ) {}

  async visit({ key, queueKey }: FrontierEntry, onFetched: () => void): Promise<void> {
    const claimant = new Claimant();
    try {
      await this.claims.claim(key, claimant);
      const state = this.store.urls.get(key);
      // A redirect may have brought another visit here in the meantime.
      if (state?.queued !== queueKey) return;
      const seed = this.store.rules.seeds.seedWithKey(key);
      const { hops, url, ending } = await this.travel({ key, state, seed, claimant });
      const digest = ending.kind === 'body' ? this.parsers.parse(ending.job) : ending;
      onFetched();
      const trip = { hops, url, ending: await digest };
      if (seed && trip.ending.kind === 'page') {
        if (trip.ending.redirect) this.seedRedirects.follow(seed, trip.ending.redirect);
        else if (trip.hops.length === 0) this.seedRedirects.forget(seed);
      }
      if (this.store.leases) await this.store.leases.preload(this.recorder.keysFor(trip, state));
      this.recorder.record(key, trip);
    } finally {
      this.claims.release(claimant);
    }
  }

  private async travel(journey: Journey): Promise<Arrival> {
    const { key, state, seed } = journey;
    const expects = isSitemapKey(key) ? 'sitemap' : seed ? 'either' : 'page';
    const hops: Hop[] = [];
    for (
      let request: PageRequest = { url: state.url, expects };
      hops.length + (state.hops ?? 0) <= this.maxRedirects;
    ) {
      const { url } = request;
      const verdict = this.objection(journey, url);
      if (verdict) return { hops, url, ending: { kind: 'rejection', verdict } };
      if (expects !== 'sitemap') {
        if (hops.length > 0) await this.claims.claim(urlKey(url), journey.claimant);
        const known = this.store.urls.get(urlKey(url));
        if (hops.length > 0 && this.leavesForAnotherVisit(state, url, known))
          return { hops, url, ending: { kind: 'elsewhere' } };
        const needsLinks = known?.cameCloser && this.store.rules.plan.maxDepth !== undefined;
        request.stored = known?.needsBody || needsLinks ? undefined : known?.page;
      }
      const answer = await this.ask(request, hops.length === 0 && seed?.schemeGuessed === true && !state.page);
      if (answer.kind !== 'redirect') return { hops, url, ending: answer };
      hops.push({ url, isPermanent: answer.isPermanent });
      // A seed that gave a page and now points elsewhere for a while has most likely met an outage or a login.
      if (seed && (answer.isPermanent || !state.page)) this.seedRedirects.follow(seed, answer.url);
      request = { url: answer.url, exactUrl: answer.exactUrl, expects };
    }
    const isLoop = new Set(hops.map((hop) => hop.url)).size < hops.length;
    const detail = isLoop ? 'redirect loop' : `too many redirects: more than ${this.maxRedirects}`;
    return { hops: [], url: state.url, ending: rejection('failed', detail) };
  }

  private leavesForAnotherVisit(entry: UrlState, url: string, known?: UrlState): boolean {
    if (known?.page) return !known.queued && known.status === 'stored';
    if (known?.copyOf !== undefined && !known.queued && !entry.page) return true;
    return !entry.page && hostOf(url) !== hostOf(entry.url) && this.limits.roomOf(hostOf(url)) <= 0;
  }

  private objection({ key, state }: Journey, url: string): Verdict | undefined {
    if (isSitemapKey(key)) return this.admission.sitemapObjection(url, state.from ?? state.url);
    return this.admission.objection({ url, depth: state.depth, imported: this.store.urls.get(urlKey(url))?.imported });
  }

  /** A seed that was typed without a scheme is tried over http when nothing listens for https. */
  private async ask(request: PageRequest, mayTryHttp: boolean): Promise<Answer> {
    try {
      return await this.getter.get(request);
    } catch (thrown) {
      // Whatever an answer sets off in a library costs only that page.
      const error = asFetchError(thrown as Error);
      if (error instanceof CrawlStopped) throw error;
      if (!mayTryHttp || !error.message.startsWith('connection')) return rejection('failed', error.message);
      return { kind: 'redirect', url: request.url.replace('https:', 'http:'), isPermanent: false };
    }
  }
}
