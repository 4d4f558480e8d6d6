import { hostOf, urlKey } from '../../common/index.js';
import type { CrawlStore } from '../store/CrawlStore.js';
import type { PageShelf } from '../store/PageShelf.js';
import type { StoredPage, UrlState } from '../store/UrlState.js';
import { isLoginInPlaceOf, type Proposal, PROPOSAL_PREFIX, removesPage } from './Revisions.js';

/** Pages that a refresh kept although it was told to drop them. */
export interface HeldBack {
  host: string;
  pages: number;
  of: number;
  /** `large-share`: too much of the site at once. `one-answer`: a login or error page stands in for them. */
  reason: 'large-share' | 'one-answer';
}

interface Case {
  key: string;
  proposal: Proposal;
  /** The key of the stored page that it would become an alias of. */
  into?: string;
  meetsLogin?: boolean;
}

/** A third of a site is large from ten pages on; nearly all of it, from three. */
function isLargeShare(dropped: number, pages: number): boolean {
  return (dropped >= 10 && dropped > pages / 3) || (dropped >= 3 && dropped >= pages * 0.8);
}

/** Decides on the proposals of a refresh, site by site, once every stored page has been revisited. */
export class RemovalReview {
  constructor(
    private readonly store: CrawlStore,
    private readonly shelf: PageShelf,
  ) {}

  async decide(confirmed: boolean): Promise<HeldBack[]> {
    const byHost = new Map<string, Case[]>();
    await this.store.forEachUrl((key, state) => {
      const found = this.examine(key, state);
      const host = hostOf(state.url);
      if (found && !byHost.get(host)?.push(found)) byHost.set(host, [found]);
    }, PROPOSAL_PREFIX);
    const heldBack: HeldBack[] = [];
    for (const [host, cases] of byHost) {
      heldBack.push(...this.decideSite(host, cases, confirmed));
      await this.store.commit();
    }
    return heldBack;
  }

  private decideSite(host: string, cases: Case[], confirmed: boolean): HeldBack[] {
    const of = this.store.tallies.of(host).pages;
    const groups = new Map<string, Case[]>();
    for (const found of cases) {
      const name = found.into ?? found.key;
      if (!groups.get(name)?.push(found)) groups.set(name, [found]);
    }
    let restored = 0;
    const walled: Case[] = [];
    const moves: Case[] = [];
    const losses: Case[] = [];
    for (const group of groups.values()) {
      const isWall = !confirmed && this.isWall(group, of);
      const bucket = isWall ? walled : group.length === 1 && group[0].into !== undefined ? moves : losses;
      for (const found of group) bucket.push(found);
      if (isWall && this.restoreFirstVictim(group[0])) restored++;
    }
    const holdsLosses = !confirmed && isLargeShare(losses.length, of);
    for (const found of holdsLosses ? moves : [...moves, ...losses]) this.apply(found);
    const held: HeldBack[] = [
      { host, pages: walled.length + restored, of, reason: 'one-answer' },
      { host, pages: holdsLosses ? losses.length : 0, of, reason: 'large-share' },
    ];
    return held.filter(({ pages }) => pages > 0);
  }

  /** Finds out what a proposal amounts to now. One that could never be carried out is withdrawn. */
  private examine(key: string, { page }: UrlState): Case | undefined {
    const proposal = this.store.database.get<Proposal>(PROPOSAL_PREFIX + key);
    if (!proposal || !page) return void this.store.database.delete(PROPOSAL_PREFIX + key);
    if (proposal.kind === 'removal') return { key, proposal };
    if (proposal.kind === 'login') return { key, proposal, meetsLogin: true };
    if (proposal.kind === 'copy') {
      const owner = this.shelf.ownerOf(proposal.hash, key);
      return owner && { key, proposal, into: owner.key };
    }
    return this.examineRedirect(key, page, proposal);
  }

  private examineRedirect(key: string, page: StoredPage, proposal: Proposal & { kind: 'redirect' }): Case | undefined {
    const end = this.shelf.resolve(urlKey(proposal.targetUrl));
    if (!end?.state || end.key === key) return undefined;
    const { state } = end;
    if (state.page && state.status === 'stored')
      return { key, proposal, into: end.key, meetsLogin: isLoginInPlaceOf(page, state.page) };
    // A passing redirect to somewhere that cannot be stored is how single sign-on looks.
    return proposal.isPermanent && removesPage(state.status) ? { key, proposal } : { key, proposal, meetsLogin: true };
  }

  /** Pages that were different and now all give one answer have most likely met a login or error page. */
  private isWall(group: Case[], sitePages: number): boolean {
    if (group.some(({ meetsLogin }) => meetsLogin)) return true;
    const redirects = group.filter(({ proposal }) => proposal.kind === 'redirect' && !proposal.isPermanent).length;
    const copies = group.filter(({ proposal }) => proposal.kind === 'copy').length;
    const victims = copies + (copies > 0 && this.replacedPage(group[0].into) ? 1 : 0);
    return redirects >= 2 || victims >= 3 || (victims >= 2 && victims * 2 > sitePages);
  }

  /** The first page to get such an answer looked like an honest change, and was overwritten. */
  private restoreFirstVictim({ proposal, into }: Case): boolean {
    const old = proposal.kind === 'copy' ? this.replacedPage(into) : undefined;
    const record = old && this.store.reader.get(old.sequence);
    if (into === undefined || !old || record?.kind !== 'page') return false;
    const { header, parsed, raw } = record;
    const state = { ...(this.store.urls.get(into) as UrlState), replaced: undefined };
    this.shelf.putAsOwner(into, state, { facts: old, entry: { header, parsed, raw } });
    return true;
  }

  private replacedPage(key?: string): StoredPage | undefined {
    const { round, refresh } = this.store.chores;
    const replaced = key === undefined ? undefined : this.store.urls.get(key)?.replaced;
    return refresh && replaced?.round === round ? replaced.page : undefined;
  }

  private apply({ key, proposal, into }: Case): void {
    const state = this.store.urls.get(key) as UrlState;
    this.store.database.delete(PROPOSAL_PREFIX + key);
    this.store.setChores({ reclaim: true });
    if (proposal.kind === 'removal') this.shelf.drop(key, state, proposal.verdict);
    else if (proposal.kind === 'redirect') this.shelf.makeRedirect(key, state, proposal.targetUrl);
    else if (proposal.kind === 'copy') this.shelf.makeCopy(key, state, into as string, proposal.hash);
    else this.shelf.drop(key, state, { status: 'failed', detail: state.detail ?? '' });
  }
}
