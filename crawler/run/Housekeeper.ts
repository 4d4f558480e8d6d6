import type { Remover } from '../pipeline/record/Remover.js';
import { RULED_OUT } from '../frontier/scope/OwnerRules.js';
import { rulesOf } from '../frontier/scope/ScopeRules.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import { ORPHAN_PREFIX, type Orphaning, type Deduplicator } from '../pipeline/record/Deduplicator.js';
import { isParked, isSitemapKey, type UrlState, type Verdict } from '../state/UrlState.js';
import { copiesPrefix, RETRY_PREFIX } from '../state/UrlTable.js';
import type { Admission } from '../frontier/Admission.js';
import { requeueKnownUrls, requeuePassedOver } from './requeueing.js';

/** The passes over many URLs that come before and between visits. Each can be cut short and run again. */
export class Housekeeper {
  constructor(
    private readonly store: CrawlStore,
    private readonly deduplicator: Deduplicator,
    private readonly admission: Admission,
    private readonly remover: Remover,
  ) {}

  /** An unfinished refresh goes on, whether or not one is asked for. */
  async beginRun(wantsRefresh: boolean): Promise<void> {
    const { store, admission } = this;
    const { refresh, repair } = store.pending;
    if (wantsRefresh && !refresh) store.setPending({ refresh: 'queueing' });
    if (store.pending.refresh === 'queueing') {
      await requeueKnownUrls(store, admission, 'all');
      store.setPending({ refresh: 'visiting', repair: undefined, reclaim: true });
    } else if (repair) {
      await requeueKnownUrls(store, admission, 'lost');
      store.setPending({ repair: undefined, reclaim: true });
    }
    await requeuePassedOver(store, admission);
    await store.forEachUrl((key, state) => {
      if (!state.queued) admission.requeue(key, state);
    }, RETRY_PREFIX);
  }

  /** Follows up changes of the plan and of originals. Resolves to whether that queued anything. */
  async catchUp(): Promise<boolean> {
    const { store } = this;
    const queuedBefore = store.tallies.total.queued;
    if (store.pending.rejudge) {
      const rules = rulesOf(store);
      await store.forEachUrl((key, state) => this.rejudge(key, state));
      if (rulesOf(store) === rules) store.setPending({ rejudge: undefined });
    }
    await this.recheckCopies();
    return store.tallies.total.queued > queuedBefore;
  }

  private rejudge(key: string, state: UrlState): void {
    if (this.remover.dropIfRemoved(key, state) || this.applyOverrides(key, state)) return;
    if (!state.queued && this.awaitsRendering(state)) return this.admission.requeue(key, state);
    if (state.page || state.queued || !isParked(state.status) || state.status === 'nofollow') return;
    const verdict = this.objection(key, state);
    if (!verdict) this.admission.requeue(key, state);
    else if (verdict.detail !== state.detail) this.store.urls.settle(key, state, verdict.status, verdict.detail);
  }

  /** Has a page read again if the owner's word on it has changed. One that the owner rules out goes at once. */
  private applyOverrides(key: string, state: UrlState): boolean {
    if (!state.page && state.status !== 'noindex' && state.status !== 'duplicate') return false;
    const overrides = rulesOf(this.store).overridesFor(state.url);
    const hasSameLinks = overrides?.follow === state.overrides?.follow;
    if (hasSameLinks && overrides?.index === state.overrides?.index) return false;
    if (overrides?.index === false) {
      this.deduplicator.drop(key, hasSameLinks ? { ...state, overrides } : state, RULED_OUT);
      this.store.setPending({ reclaim: true });
      if (hasSameLinks && !state.queued) return true;
    }
    this.admission.requeue(key, { ...(this.store.urls.get(key) as UrlState), needsBody: true });
    return true;
  }

  private awaitsRendering({ url, status, page }: UrlState): boolean {
    const wasPassedOver = status === 'needs-javascript' || (page?.isHollow === true && !page.isRendered);
    return wasPassedOver && rulesOf(this.store).renderMode(url) !== 'never';
  }

  private objection(key: string, state: UrlState): Verdict | undefined {
    return isSitemapKey(key)
      ? this.admission.sitemapObjection(state.url, state.from ?? state.url)
      : this.admission.objection(state);
  }

  /** A copy whose content is no longer stored is fetched again, since it may be the only page left with it. */
  private async recheckCopies(): Promise<void> {
    const { store, deduplicator } = this;
    await store.commit();
    for await (const orphans of store.database.scan<Orphaning>(ORPHAN_PREFIX)) {
      for (const [hash, orphaning] of orphans) {
        for await (const copies of store.database.scan(copiesPrefix(hash))) {
          for (const [key] of copies) {
            const state = store.urls.get(key);
            const owner = this.store.urls.ownerOf(hash);
            if (state?.copyOf !== hash || state.queued) continue;
            const isSettled = orphaning === 'outranked' || (orphaning === 'left' && state.target === owner?.key);
            if (owner && isSettled) deduplicator.makeCopy(key, state, owner.key, hash);
            else this.admission.requeue(key, state);
          }
        }
        store.database.delete(ORPHAN_PREFIX + hash);
      }
      await store.commit();
    }
  }
}
