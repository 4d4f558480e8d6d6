import { hostOf, urlKey } from '../../../common/index.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import type { Deduplicator } from '../record/Deduplicator.js';
import type { StoredPage, UrlState } from '../../state/UrlState.js';
import { type Case, groupBy, judgeSite } from './judgeSite.js';
import { isLoginInPlaceOf, type Proposal, PROPOSAL_PREFIX, removesPage } from '../../state/Proposal.js';

/** Pages that were kept although their site no longer gives them. */
export interface HeldBack {
  host: string;
  pages: number;
  of: number;
  /** `large-share`: too much of the site at once. `one-answer`: a login or error page stands in for them. */
  reason: 'large-share' | 'one-answer';
}

/** Decides on the open proposals, site by site, once every stored page has been revisited. */
export class RemovalReview {
  constructor(
    private readonly store: CrawlStore,
    private readonly deduplicator: Deduplicator,
  ) {}

  async decide(isConfirmed: boolean): Promise<HeldBack[]> {
    const { store } = this;
    const cases: Case[] = [];
    await store.forEachUrl((key, state) => {
      const found = this.examine(key, state);
      if (found) cases.push(found);
    }, PROPOSAL_PREFIX);
    const heldBack: HeldBack[] = [];
    for (const ofSite of groupBy(cases, ({ key }) => hostOf(key))) {
      const host = hostOf(ofSite[0].key);
      const newcomers = ofSite.filter(({ proposal }) => proposal.kind === 'redirect' && proposal.isNewTarget).length;
      const of = Math.max(store.tallies.of(host).pages - newcomers, ofSite.length);
      const { accepted, walled, tooMany } = isConfirmed
        ? { accepted: ofSite, walled: [], tooMany: [] }
        : judgeSite(ofSite, of);
      for (const found of accepted) this.apply(found);
      for (const found of walled) await this.undo(found);
      if (walled.length > 0) heldBack.push({ host, pages: walled.length, of, reason: 'one-answer' });
      if (tooMany.length > 0) heldBack.push({ host, pages: tooMany.length, of, reason: 'large-share' });
      await store.commit();
    }
    return heldBack;
  }

  private examine(key: string, { page }: UrlState): Case | undefined {
    const proposal = this.store.database.get<Proposal>(PROPOSAL_PREFIX + key);
    if (!proposal || !page) return void this.store.database.delete(PROPOSAL_PREFIX + key);
    const found = { key, proposal, old: page };
    switch (proposal.kind) {
      case 'removal':
        return found;
      case 'login':
        return { ...found, meetsLogin: true };
      case 'change':
        return { ...found, old: proposal.previous ?? page, shown: proposal, meetsLogin: !proposal.previous };
      case 'copy': {
        const owner = this.deduplicator.ownerOf(proposal.hash, key);
        return owner && { ...found, into: owner.key, shown: owner.page };
      }
      case 'redirect':
        return this.examineRedirect(found, proposal);
    }
  }

  private examineRedirect(found: Case, { targetUrl, isPermanent }: Proposal & { kind: 'redirect' }): Case | undefined {
    const end = this.endOf(urlKey(targetUrl), found.old);
    if (!end) return undefined;
    const { key, state } = end;
    if (state.copyOf !== undefined) return { ...found, into: key, shown: found.old };
    if (state.page && state.status === 'stored') {
      return { ...found, into: key, shown: state.page, meetsLogin: isLoginInPlaceOf(found.old, state.page) };
    }
    // A passing redirect to somewhere that cannot be stored is how single sign-on looks.
    return { ...found, meetsLogin: !isPermanent || !removesPage(state.status) };
  }

  /** Follows aliases and proposed redirects, but not from a copy of the page itself, which is where it has moved. */
  private endOf(start: string, page: StoredPage): { key: string; state: UrlState } | undefined {
    const seen = new Set<string>();
    for (let key = start; !seen.has(key);) {
      seen.add(key);
      const state = this.store.urls.get(key);
      if (!state || state.queued) return undefined;
      const proposal = this.store.database.get<Proposal>(PROPOSAL_PREFIX + key);
      const proposed =
        proposal?.kind === 'redirect'
          ? urlKey(proposal.targetUrl)
          : proposal?.kind === 'copy'
            ? this.deduplicator.ownerOf(proposal.hash)?.key
            : undefined;
      const next = state.page ? proposed : state.target;
      if (next === undefined || state.copyOf === page.hash) return { key, state };
      key = next;
    }
    return undefined;
  }

  private apply({ key, proposal, into }: Case): void {
    const state = this.store.urls.get(key) as UrlState;
    this.store.database.delete(PROPOSAL_PREFIX + key);
    this.store.setPending({ reclaim: true });
    if (proposal.kind === 'removal') this.deduplicator.drop(key, state, proposal.verdict);
    else if (proposal.kind === 'redirect') this.deduplicator.makeRedirect(key, state, proposal.targetUrl);
    else if (proposal.kind === 'copy') this.foldCopy(key, state, into as string, proposal.hash);
    else if (proposal.kind === 'login')
      this.deduplicator.drop(key, state, { status: 'failed', detail: state.detail ?? '' });
  }

  /** It is fetched once more, since its URL may be the better one for the content, whose body was not kept. */
  private foldCopy(key: string, state: UrlState, into: string, hash: string): void {
    const { urls } = this.store;
    this.deduplicator.makeCopy(key, state, into, hash);
    urls.enqueue(key, urls.get(key) as UrlState, state.depth);
  }

  /** The first pages to meet a wall looked like honest changes, and what they redirected to like new pages. */
  private async undo({ key, proposal }: Case): Promise<void> {
    const { urls, database, pages } = this.store;
    if (proposal.kind === 'change' && proposal.previous) {
      const record = await pages.page({ key, sequence: proposal.previous.sequence });
      database.delete(PROPOSAL_PREFIX + key);
      // `remove` may have come in meanwhile.
      if (!record || !urls.get(key)?.page) return;
      const { header, parsed, raw } = record;
      this.deduplicator.put(key, urls.get(key) as UrlState, {
        facts: proposal.previous,
        entry: { header, parsed, raw },
      });
    } else if (proposal.kind === 'redirect' && proposal.isNewTarget) {
      const target = urls.get(urlKey(proposal.targetUrl));
      if (target?.status !== 'stored' && target?.status !== 'duplicate') return;
      this.deduplicator.drop(urlKey(target.url), target, {
        status: 'nofollow',
        detail: 'it is a login or error page that stored pages were sent to',
      });
    }
  }
}
