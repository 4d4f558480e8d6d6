import { urlKey } from '../../../common/index.js';
import { carriesReturnAddress, isSignInAddress } from '../../frontier/urls/signInAddresses.js';
import { isOtherThanPage, isSitemapKey, type PageFacts, type UrlState } from '../../state/UrlState.js';
import type { Rejection } from '../parse/parseResult.js';
import { isSignInPage, signInVerdict } from '../parse/signIn.js';
import type { FetchResult, Outcome } from '../request/FetchResult.js';
import type { Finding } from './Finding.js';

export interface FindingContext {
  stateOf(key: string): UrlState | undefined;
  hasLogin(url: string): boolean;
}

type Place = Pick<Finding, 'url' | 'key' | 'depth' | 'from'>;

/** Says what a visit showed of each URL on its way, in the order in which they are to be recorded. */
export function findingsOf(result: FetchResult, context: FindingContext): Finding[] {
  const { key, entry, outcome } = result;
  const from = entry.from ?? entry.url;
  const placeOf = (url: string): Place => ({ url, key: urlKey(url), depth: entry.depth, from });
  const own = { url: entry.url, key, depth: entry.depth, from };
  if (isSitemapKey(key)) return [{ ...own, ...(outcome.kind === 'sitemap' ? outcome : asRejection(outcome)) }];
  // A meta refresh is found only after parsing, so its target gets a visit of its own.
  const refreshUrl = outcome.kind === 'page' ? outcome.redirect : undefined;
  if (refreshUrl === undefined && result.hops.length === 0) return [findingAtEnd(own, outcome)];

  const hops = refreshUrl === undefined ? result.hops : [...result.hops, { url: result.url, isPermanent: true }];
  const end = placeOf(refreshUrl ?? result.url);
  const endOutcome: Outcome = refreshUrl === undefined ? outcome : { kind: 'deferred' };
  const passed = [...new Map(hops.map(({ url }) => [urlKey(url), placeOf(url)])).values()];
  const redirected = passed.filter((place) => place.key !== end.key);

  if (endOutcome.kind === 'rejection' && endOutcome.denial)
    return [...redirected, end].map((place) => findingAtEnd(place, endOutcome));
  const facts = endOutcome.kind === 'page' ? endOutcome.version.facts : context.stateOf(end.key)?.page;
  const hasMoved = refreshUrl === undefined && hops.every((hop) => hop.isPermanent);
  const hadLogin = context.hasLogin(entry.url);
  const isNoPage = endOutcome.kind === 'rejection' && isOtherThanPage(endOutcome.verdict.status);
  if (end.key !== key && !isNoPage && leadsToSignIn(entry, hadLogin, hasMoved, end.url, facts))
    return redirected.map((place) => ({ ...place, kind: 'denied', verdict: signInVerdict(hadLogin) }));

  const isPermanent = hops.every((hop) => hop.isPermanent);
  const redirects = redirected.map((place): Finding => ({
    ...place,
    kind: 'redirect',
    targetUrl: end.url,
    targetHash: endOutcome.kind === 'page' ? facts?.hash : undefined,
    isPermanent,
    isMetaRefresh: refreshUrl !== undefined && place.url === result.url,
  }));
  if (refreshUrl === undefined)
    return [...redirects, findingAtEnd(outcome.kind === 'deferred' ? { ...end, from: entry.url } : end, outcome)];
  // A refresh back to a URL on the way may have set a cookie. If not, the limit on redirects ends it.
  const isRepeat = redirected.length < passed.length;
  return [
    ...redirects,
    { ...end, from: result.url, kind: 'deferred', hops: (entry.hops ?? 0) + hops.length, isRepeat },
  ];
}

function findingAtEnd(place: Place, outcome: Outcome): Finding {
  return outcome.kind === 'rejection' && outcome.denial
    ? { ...place, kind: 'denied', verdict: outcome.verdict, mayBeBlock: outcome.denial === 'block' }
    : Object.assign({}, place, outcome);
}

const asRejection = (outcome: Outcome): Rejection =>
  outcome.kind === 'rejection'
    ? outcome
    : { kind: 'rejection', verdict: { status: 'refused', detail: 'it is not a sitemap' } };

/** `target` is missing if the end of the redirects was not fetched, as another site's sign-in page is not. */
function leadsToSignIn(
  entry: UrlState,
  hadLogin: boolean,
  hasMoved: boolean,
  url: string,
  target?: PageFacts,
): boolean {
  const leadsBack = carriesReturnAddress(url, entry.url);
  // One sign-in page may lead to another, and a chapter on signing in may move.
  const isNamedSo = isSignInAddress(url) && (leadsBack || !isSignInAddress(entry.url));
  if (!target) return hasMoved ? isNamedSo && leadsBack : isNamedSo || leadsBack;
  if (target.hash === entry.page?.hash) return false;
  if (isNamedSo) return isSignInPage(target, url);
  // To a crawler that was never let in, a portal with a login box is a page like any other.
  return isSignInPage(target) && (leadsBack || (entry.page ? !isSignInPage(entry.page) : hadLogin));
}
