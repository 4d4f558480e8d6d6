import { urlKey, type UrlStatus } from '../../common/index.js';
import type { Verdict } from '../scope/ScopeRules.js';
import type { CrawlStore } from '../store/CrawlStore.js';
import type { PageShelf, PageVersion } from '../store/PageShelf.js';
import type { StoredPage, UrlState } from '../store/UrlState.js';

export const PROPOSAL_PREFIX = 'proposal:';

/** A change that would lose a stored page's content. It waits until all of the site has been seen. */
export type Proposal =
  | { kind: 'removal'; verdict: Verdict }
  | { kind: 'redirect'; targetUrl: string; isPermanent: boolean }
  | { kind: 'copy'; hash: string }
  | { kind: 'login' };

const LOGIN_ADDRESS = /(?:log|sign)[_-]?[io]n|\b(?:auth|sso|session)/i;
const NEEDS_LOGIN: Verdict = {
  status: 'failed',
  detail: 'login page: it needs a login; give one under "sites" in the settings file',
};

const REMOVING: ReadonlySet<UrlStatus> = new Set(['gone', 'noindex', 'blocked', 'out-of-scope', 'too-deep']);

/** Whether a status removes a stored page. No failure does. */
export const removesPage = (status: UrlStatus): boolean => REMOVING.has(status);

/** Applies what a visit found to a URL. What would cost a stored page is only proposed; see RemovalReview. */
export class Revisions {
  constructor(
    private readonly store: CrawlStore,
    private readonly shelf: PageShelf,
  ) {}

  fetched(key: string, state: UrlState, version: PageVersion): void {
    const old = state.page;
    const { hash } = version.facts;
    if (old) this.withdraw(key);
    if (!old || old.hash === hash) return this.shelf.put(key, state, version);
    const owner = this.shelf.ownerOf(hash, key);
    // An owner that this refresh has not confirmed may have changed as well, as when two pages swap their content.
    if (owner && !owner.state.queued && owner.state.status === 'stored') {
      return this.propose(key, state, { kind: 'copy', hash }, { status: 'duplicate', detail: owner.state.url });
    }
    this.shelf.putAsOwner(key, { ...state, replaced: { page: old, round: this.store.chores.round } }, version);
  }

  unchanged(key: string, state: UrlState, page: StoredPage): void {
    this.withdraw(key);
    this.shelf.confirm(key, state, page);
  }

  /** Keeps a stored page whose place a login form has taken, and says whether it did. */
  heldForLogin(key: string, state: UrlState, fetched: PageVersion['facts']): boolean {
    if (!state.page || !isLoginInPlaceOf(state.page, fetched)) return false;
    this.propose(key, state, { kind: 'login' }, NEEDS_LOGIN);
    return true;
  }

  /** Records a redirect to a login form as a failure, and says whether it was one. The form is not stored. */
  sentToLogin(key: string, state: UrlState, { facts, entry }: PageVersion): boolean {
    if (state.page) return this.heldForLogin(key, state, facts);
    if (!facts.hasPasswordField || !LOGIN_ADDRESS.test(entry.header.url) || LOGIN_ADDRESS.test(state.url)) return false;
    this.rejected(key, state, NEEDS_LOGIN);
    return true;
  }

  rejected(key: string, state: UrlState, verdict: Verdict): void {
    const { status, detail } = verdict;
    if (state.page && removesPage(status)) return this.propose(key, state, { kind: 'removal', verdict }, verdict);
    if (state.page) this.withdraw(key);
    const keepsWhatItHas = status !== 'removed' && (state.page !== undefined || status === 'failed');
    if (keepsWhatItHas) this.store.urls.settle(key, state, status, detail);
    else this.shelf.drop(key, state, verdict);
  }

  /** `targetHash` is that of the page that has just been fetched from the target. */
  redirected(
    key: string,
    state: UrlState,
    { targetUrl, targetHash, isPermanent }: { targetUrl: string; targetHash?: string; isPermanent: boolean },
  ): void {
    const movedWhole = state.page?.hash === (targetHash ?? this.store.urls.get(urlKey(targetUrl))?.page?.hash);
    if (state.page && !movedWhole) {
      return this.propose(
        key,
        state,
        { kind: 'redirect', targetUrl, isPermanent },
        { status: 'redirect', detail: targetUrl },
      );
    }
    if (state.page) this.withdraw(key);
    this.shelf.makeRedirect(key, state, targetUrl);
  }

  private propose(key: string, state: UrlState, proposal: Proposal, { status, detail }: Verdict): void {
    this.store.database.put(PROPOSAL_PREFIX + key, proposal);
    this.store.urls.settle(key, state, status, detail);
  }

  private withdraw(key: string): void {
    this.store.database.delete(PROPOSAL_PREFIX + key);
  }
}

/** A login box that is added beside the content changes neither the title nor much of the length. */
export function isLoginInPlaceOf(old: PageVersion['facts'], fetched: PageVersion['facts']): boolean {
  if (!fetched.hasPasswordField || old.hasPasswordField) return false;
  return fetched.titleChecksum !== old.titleChecksum || fetched.textLength < old.textLength / 2;
}
