import { urlKey } from '../../../common/index.js';
import { isSignInAddress } from '../../frontier/urls/signInAddresses.js';
import { removesPage } from '../../state/Proposal.js';
import { isPrivate, isSitemapKey, type UrlState, type Verdict } from '../../state/UrlState.js';
import type { UrlTable } from '../../state/UrlTable.js';
import { isSignInPage, signInVerdict, wasDenied } from '../parse/signIn.js';
import type { Action } from './Action.js';
import type { Finding } from './Finding.js';

const LOOP: Verdict = { status: 'failed', detail: 'redirect loop' };
const SOFT_ERROR: Verdict = { status: 'failed', detail: 'login or error page: it now looks the same as other pages' };
const PASSING_FAULT = /^(?:HTTP (?:5|429)|connection|timed out|host)/;

/** What a decision may read. */
export interface DecisionContext {
  urls: Pick<UrlTable, 'get' | 'ownerOf' | 'resolve'>;
  /** Set if `remove` has named the URL, which it may do during a visit. */
  removed?: Verdict;
  /** The user has said that whatever the sites now give is right. */
  isConfirmed: boolean;
}

type Found<Kind> = Finding & { kind: Kind };

/**
 * Decides what becomes of a URL, and changes nothing. Whatever would cost a stored page is only proposed, for the
 * review at the end of the refresh. Whatever takes a page out of public view happens at once.
 */
export function decide(finding: Finding, state: UrlState, context: DecisionContext): Action {
  if (context.removed) return { kind: 'drop', verdict: context.removed };
  switch (finding.kind) {
    case 'page':
      return decidePage(finding, state, context);
    case 'unchanged':
      return state.page ? { kind: 'confirm' } : { kind: 'requeue' };
    case 'redirect':
      return decideRedirect(finding, state, context);
    case 'denied':
      // The review will see whether the site refuses everything.
      if (finding.mayBeBlock && state.page)
        return { kind: 'keep', verdict: finding.verdict, proposal: { kind: 'refusal' } };
      return deny(finding, state, finding.verdict);
    case 'rejection':
      return isSitemapKey(finding.key) ? rejectSitemap(state, finding.verdict) : reject(state, finding.verdict);
    case 'sitemap': {
      const count = finding.pages.length + finding.sitemaps.length;
      const detail = finding.hasMore
        ? `only its first ${count} URLs count`
        : `it ${finding.feedDates ? 'is a feed of' : 'lists'} ${count} URLs`;
      return { kind: 'drop', verdict: { status: 'sitemap', detail } };
    }
    case 'deferred': {
      const { depth, from, hops, isRepeat } = finding;
      return isRepeat ? { kind: 'requeue', hops } : { kind: 'admit', sighting: { depth, from, hops } };
    }
  }
}

function decidePage(finding: Found<'page'>, state: UrlState, { urls, isConfirmed }: DecisionContext): Action {
  const { key, version, objection, replacement, isSoftError } = finding;
  const { hash } = version.facts;
  const owner = urls.ownerOf(hash, key);
  if (showsSignIn(finding, state, owner !== undefined))
    return deny(finding, state, signInVerdict(isPrivate(version.facts)));
  if (objection) return reject(state, objection);
  if (!state.page || state.page.hash === hash) return { kind: 'store', version };
  // An owner that has not been confirmed may have changed as well, as when two pages swap their content.
  if (owner && !owner.state.queued && owner.state.status === 'stored')
    return {
      kind: 'keep',
      verdict: { status: 'duplicate', detail: owner.state.url },
      proposal: { kind: 'copy', hash },
    };
  if (!replacement) return { kind: 'store', version, takesOver: true };
  // The review would undo such a change anyway. Holding it now keeps it out of the results until then.
  if (isSoftError && !isConfirmed)
    return { kind: 'keep', verdict: SOFT_ERROR, proposal: { kind: 'change', hash, replacement } };
  return {
    kind: 'store',
    version,
    takesOver: true,
    proposal: { kind: 'change', hash, replacement, previous: state.page },
  };
}

/** Whether a sign-in page stands where the URL's own page should. */
function showsSignIn(
  { url, version, replacement, isSoftError }: Found<'page'>,
  state: UrlState,
  isCopy: boolean,
): boolean {
  const { facts } = version;
  if (state.page) {
    if (!replacement?.asksForLogin) return false;
    // It is beyond doubt if the title says so too, or if the page asked for a login the last time.
    const isPlain = (facts.hasPasswordField && facts.saysSignIn) || (wasDenied(state) && isPrivate(state.page));
    return isPlain || (!replacement.keepsOwnWords && (!replacement.hasProse || isSoftError === true));
  }
  // With nothing to compare it with, only a crawler that has a login can know that it should have got more.
  return isPrivate(facts) && !isSignInAddress(url) && (isSignInPage(facts) || (isCopy && !!facts.hasPasswordField));
}

function deny({ record }: Finding, { page }: UrlState, verdict: Verdict): Action {
  return page && !isPrivate(page)
    ? { kind: 'makePrivate', verdict, record, proposal: { kind: 'login' } }
    : { kind: 'keep', verdict };
}

function reject({ page }: UrlState, verdict: Verdict): Action {
  const { status } = verdict;
  if (page && removesPage(status)) return { kind: 'keep', verdict, proposal: { kind: 'removal', verdict } };
  const keepsWhatItHas = status !== 'removed' && (page !== undefined || status === 'failed');
  return { kind: keepsWhatItHas ? 'keep' : 'drop', verdict };
}

/** Nothing named the sitemap at the usual address, so there only a passing fault is worth reporting and retrying. */
function rejectSitemap({ from }: UrlState, verdict: Verdict): Action {
  const isReported = from !== undefined || (verdict.status === 'failed' && PASSING_FAULT.test(verdict.detail));
  return { kind: 'keep', verdict: isReported ? verdict : { status: 'sitemap', detail: 'none was found here' } };
}

function decideRedirect(finding: Found<'redirect'>, state: UrlState, { urls }: DecisionContext): Action {
  const { key, targetUrl, targetHash, isPermanent, isMetaRefresh } = finding;
  const target = urls.get(urlKey(targetUrl));
  if (state.page && state.page.hash !== (targetHash ?? target?.page?.hash)) {
    const proposal = { kind: 'redirect', targetUrl, isPermanent, isNewTarget: target === undefined } as const;
    return { kind: 'keep', verdict: { status: 'redirect', detail: targetUrl }, proposal };
  }
  const closesLoop =
    isMetaRefresh && target?.status === 'redirect' && !target.queued && !urls.resolve(urlKey(targetUrl), key);
  return closesLoop ? { kind: 'drop', verdict: LOOP } : { kind: 'redirect', targetUrl };
}
