import { cleanUrl, urlKey } from '../../common/index.js';
import { FetchError } from '../fetch/FetchError.js';
import type { FormSessions } from '../fetch/login/FormSessions.js';
import type { ScopeRules } from '../frontier/scope/ScopeRules.js';
import { isSignInAddress } from '../frontier/urls/signInAddresses.js';
import { isSitemapKey, SIGN_IN_FORM, type UrlState } from '../state/UrlState.js';
import { type FindingContext, findingsOf } from './judge/findings.js';
import { rejection } from './parse/parseResult.js';
import type { Parsers } from './parse/ParserPool.js';
import { isSignInPage } from './parse/signIn.js';
import type { Renderer } from './render/Renderer.js';
import type { FetchResult } from './request/FetchResult.js';
import type { RedirectFollower } from './request/RedirectFollower.js';

export interface ReaderParts extends FindingContext {
  fetcher: RedirectFollower;
  parsers: Parsers;
  renderer: Renderer;
  sessions: FormSessions;
  rules(): ScopeRules;
}

interface Visit {
  key: string;
  entry: UrlState;
  /** Waits until no other visit is fetching a URL. */
  claim(key: string): Promise<void>;
  /** Says that the network is free again. */
  onFetched(): void;
}

/** The stages that ask the site: fetch, parse and render. Where a form's session has expired, they run again in a new one. */
export class PageReader {
  constructor(private readonly parts: ReaderParts) {}

  async read(visit: Visit): Promise<FetchResult> {
    const { key, entry } = visit;
    const session = this.parts.sessions.of(entry.url);
    if (!session) return this.readOnce(visit).finally(() => visit.onFetched());
    const formKey = urlKey(cleanUrl(new URL(session.formUrl)));
    // Visits wait for the session with their claims held, so one that uses it must not wait for them.
    const unclaiming = { key, entry, claim: () => Promise.resolve(), onFetched: () => {} };
    try {
      return await session.ask({
        ask: async () => withoutSignInPage(await this.readOnce(unclaiming), formKey),
        judge: (result) => this.accessOf(result),
      });
    } catch (error) {
      if (!(error instanceof FetchError)) throw error;
      return { key, entry, hops: [], url: entry.url, outcome: rejection('failed', error.message) };
    } finally {
      visit.onFetched();
    }
  }

  private async readOnce(visit: Visit): Promise<FetchResult> {
    const { parts } = this;
    const fetched = await parts.fetcher.fetch(visit.key, visit.entry, (hop) => visit.claim(hop));
    const { outcome, url } = fetched;
    // A redirect from elsewhere gets no session. The page is asked for again in a visit of its own.
    if (
      parts.sessions.of(url) &&
      parts.sessions.of(url) !== parts.sessions.of(visit.entry.url) &&
      !isSitemapKey(visit.key)
    )
      return { ...fetched, outcome: { kind: 'deferred' } };
    if (outcome.kind !== 'body') return { ...fetched, outcome };
    const { job } = outcome;
    job.overrides = parts.rules().overridesFor(url);
    // The parsers count the job before the scheduler asks them for room.
    const parsing = parts.parsers.parse(job);
    const mode = parts.rules().renderMode(url);
    if (mode === 'never') visit.onFetched();
    const stored = mode === 'never' ? undefined : parts.stateOf(urlKey(url))?.page;
    return { ...fetched, outcome: await parts.renderer.render(mode, job, await parsing, stored) };
  }

  private accessOf(result: FetchResult): 'open' | 'closed' | 'unclear' {
    const { key, entry, outcome } = result;
    // Nothing named the sitemap at the usual address, so a refusal there means nothing.
    if (isSitemapKey(key))
      return outcome.kind !== 'sitemap' && entry.from !== undefined && (result.hops.length > 0 || 'denial' in outcome)
        ? 'closed'
        : 'unclear';
    if (findingsOf(result, this.parts).some(({ kind }) => kind === 'denied')) return 'closed';
    if (outcome.kind !== 'page') return outcome.kind === 'unchanged' ? 'open' : 'unclear';
    if (outcome.objection === SIGN_IN_FORM || isSignInAddress(result.url)) return 'unclear';
    return isSignInPage(outcome.version.facts) ? 'closed' : 'open';
  }
}

/** The form at its own address is no content. A front page that shows it to strangers is another matter. */
function withoutSignInPage(result: FetchResult, formKey: string): FetchResult {
  const { outcome, url } = result;
  if (outcome.kind !== 'page') return result;
  const { facts } = outcome.version;
  const isNamed = isSignInAddress(url) || (urlKey(url) === formKey && new URL(url).pathname !== '/');
  const isForm = isNamed && (facts.hasPasswordField || (urlKey(url) === formKey && isSignInPage(facts, url)));
  return isForm ? { ...result, outcome: { ...outcome, objection: SIGN_IN_FORM, links: [], unfollowed: [] } } : result;
}
