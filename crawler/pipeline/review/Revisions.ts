import QuickLRU from 'quick-lru';
import { hostOf, urlKey } from '../../../common/index.js';
import type { Verdict } from '../../frontier/scope/ScopeRules.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import type { Deduplicator, PageVersion } from '../record/Deduplicator.js';
import type { PageFacts, StoredPage, UrlState } from '../../state/UrlState.js';
import { isLoginInPlaceOf, type Proposal, PROPOSAL_PREFIX, removesPage, WALL_VICTIMS } from '../../state/Proposal.js';

const RECENT_LOOKS = 1000;
const LOGIN_ADDRESS = /(?:log|sign)[_-]?[io]n|\b(?:auth|sso|session)/i;
const NEEDS_LOGIN: Verdict = {
  status: 'failed',
  detail: 'login page: it needs a login; give one under "sites" in the settings file',
};
const ONE_ANSWER: Verdict = { status: 'failed', detail: 'login or error page: it now looks the same as other pages' };

export interface Redirection {
  targetUrl: string;
  isPermanent: boolean;
  /** Of the page that has just been fetched from the target. */
  targetHash?: string;
}

/** Applies what a visit found to a URL. What would cost a stored page is only proposed; see RemovalReview. */
export class Revisions {
  /** For each host and look that changed pages have taken on, the looks that they had before. */
  private readonly formerLooks = new QuickLRU<string, Set<number>>({ maxSize: RECENT_LOOKS });

  /** `isConfirmed`: the user has said that whatever the sites now give is right. */
  constructor(
    private readonly store: CrawlStore,
    private readonly deduplicator: Deduplicator,
    private readonly isConfirmed: boolean,
  ) {}

  fetched(key: string, state: UrlState, version: PageVersion): void {
    const old = state.page;
    const { hash, look } = version.facts;
    if (old) this.withdraw(key);
    if (!old || old.hash === hash) return this.deduplicator.put(key, state, version);
    const owner = this.deduplicator.ownerOf(hash, key);
    // An owner that has not been confirmed may have changed as well, as when two pages swap their content.
    if (owner && !owner.state.queued && owner.state.status === 'stored') {
      return this.propose(key, state, { kind: 'copy', hash }, { status: 'duplicate', detail: owner.state.url });
    }
    if (this.joinsWall(state.url, old.look, look))
      return this.propose(key, state, { kind: 'change', look, hash }, ONE_ANSWER);
    this.store.database.put(PROPOSAL_PREFIX + key, { kind: 'change', look, hash, previous: old } satisfies Proposal);
    this.deduplicator.takeOver(key, state, version);
  }

  unchanged(key: string, state: UrlState, page: StoredPage): void {
    this.withdraw(key);
    this.deduplicator.confirm(key, state, page);
  }

  /** Keeps a stored page whose place a login form has taken, and says whether it did. */
  heldForLogin(key: string, state: UrlState, fetched: PageFacts): boolean {
    if (!state.page || !isLoginInPlaceOf(state.page, fetched)) return false;
    this.propose(key, state, { kind: 'login' }, NEEDS_LOGIN);
    return true;
  }

  /** Records a redirect to a login form as a failure, and says whether it was one. The form is not stored. */
  sentToLogin(key: string, state: UrlState, targetUrl: string, target: PageFacts): boolean {
    if (state.page) return this.heldForLogin(key, state, target);
    if (!target.hasPasswordField || !LOGIN_ADDRESS.test(targetUrl) || LOGIN_ADDRESS.test(state.url)) return false;
    this.rejected(key, state, NEEDS_LOGIN);
    return true;
  }

  rejected(key: string, state: UrlState, verdict: Verdict): void {
    const { status, detail } = verdict;
    if (state.page && removesPage(status)) return this.propose(key, state, { kind: 'removal', verdict }, verdict);
    if (state.page) this.withdraw(key);
    const keepsWhatItHas = status !== 'removed' && (state.page !== undefined || status === 'failed');
    if (keepsWhatItHas) this.store.urls.settle(key, state, status, detail);
    else this.deduplicator.drop(key, state, verdict);
  }

  redirected(key: string, state: UrlState, { targetUrl, targetHash, isPermanent }: Redirection): void {
    const target = this.store.urls.get(urlKey(targetUrl));
    if (state.page && state.page.hash !== (targetHash ?? target?.page?.hash)) {
      const proposal: Proposal = { kind: 'redirect', targetUrl, isPermanent, isNewTarget: target === undefined };
      return this.propose(key, state, proposal, { status: 'redirect', detail: targetUrl });
    }
    if (state.page) this.withdraw(key);
    this.deduplicator.makeRedirect(key, state, targetUrl);
  }

  /** The review would undo such a change anyway. Holding it now keeps it out of the results until then. */
  private joinsWall(url: string, oldLook: number, look: number): boolean {
    const name = `${hostOf(url)} ${look}`;
    const former = this.formerLooks.get(name) ?? new Set();
    if (former.size < WALL_VICTIMS) this.formerLooks.set(name, former.add(oldLook));
    return former.size >= WALL_VICTIMS && !this.isConfirmed;
  }

  private propose(key: string, state: UrlState, proposal: Proposal, { status, detail }: Verdict): void {
    this.store.database.put(PROPOSAL_PREFIX + key, proposal);
    this.store.urls.settle(key, state, status, detail);
  }

  private withdraw(key: string): void {
    this.store.database.delete(PROPOSAL_PREFIX + key);
  }
}
