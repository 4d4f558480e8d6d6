import { compareText, hostOf, urlKey } from '../../../common/index.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import { changed, type PageFacts, type StoredPage, type UrlState, type Verdict } from '../../state/UrlState.js';
import { copiesPrefix, type Owner, ownerKey } from '../../state/UrlTable.js';
import type { PageVersion } from '../parse/parseResult.js';
import { removesPage } from '../../state/Proposal.js';

/** Marks content whose stored page has changed, moved or gone, so that its copies must be looked at again. */
export const ORPHAN_PREFIX = 'orphan:';
/** `outranked`: a better URL has the content now, so no copy can be the best. `private`: a copy may still be public. */
export type Orphaning = 'left' | 'outranked' | 'private';

/** Turns URLs into pages, aliases or nothing, so that each content is stored once, under its best URL. */
export class Deduplicator {
  constructor(private readonly store: CrawlStore) {}

  /** Stores a page, unless a better URL has the same content. */
  put(key: string, state: UrlState, version: PageVersion): void {
    const { facts } = version;
    const owner = this.store.urls.ownerOf(facts.hash, key);
    if (owner && staysOwner(owner, key, facts)) return this.makeCopy(key, state, owner.key, facts.hash);
    this.putAsOwner(key, state, version);
    if (owner) this.demote(owner.key, owner.state, key, facts.hash);
  }

  /** Stores a page, and leaves any other page with its content alone until that one is confirmed. */
  takeOver(key: string, state: UrlState, version: PageVersion): void {
    const { hash } = version.facts;
    if (this.store.urls.ownerOf(hash, key)) this.store.database.put(ORPHAN_PREFIX + hash, 'left' satisfies Orphaning);
    this.putAsOwner(key, state, version);
  }

  /** Stores a page again as a private one, with the status that made it so. */
  putAsPrivate(key: string, state: UrlState, { facts, entry }: PageVersion, { status, detail }: Verdict): void {
    const { urls, database } = this.store;
    const next = urls.withEntry(state, { kind: 'page', key, ...entry });
    database.put(ORPHAN_PREFIX + facts.hash, 'private' satisfies Orphaning);
    this.store.setPending({ reclaim: true });
    urls.settle(key, { ...next, page: { ...facts, sequence: next.entrySequence } }, status, detail);
  }

  private putAsOwner(key: string, state: UrlState, { facts, entry }: PageVersion): void {
    const { urls, database } = this.store;
    const old = state.page;
    let next = old?.hash === facts.hash ? state : this.cleared(key, state);
    if (old?.digest !== facts.digest || state.needsBody) next = urls.withEntry(next, { kind: 'page', key, ...entry });
    if (old && next.entrySequence !== old.sequence) this.store.setPending({ reclaim: true });
    database.put(ownerKey(facts.hash), key);
    const page = Object.assign({}, facts, { sequence: next.entrySequence as number });
    urls.settle(key, changed(next, { url: entry.header.url, page, needsBody: undefined }), 'stored');
  }

  /** A stored page is known to be unchanged. Meanwhile another URL may have come to have its content. */
  confirm(key: string, state: UrlState, page: StoredPage): void {
    const owner = this.store.urls.ownerOf(page.hash, key);
    if (owner && staysOwner(owner, key, page)) return this.makeCopy(key, state, owner.key, page.hash);
    this.store.database.put(ownerKey(page.hash), key);
    this.store.urls.settle(key, state, 'stored');
    if (owner) this.demote(owner.key, owner.state, key, page.hash);
  }

  /** Two crawlers have each stored the content. One that waits for its revisit is settled by that. */
  meetRival(key: string): void {
    const state = this.store.urls.get(key);
    if (!state?.page || state.queued || !stillGives(state)) return;
    const { hash } = state.page;
    const owner = this.store.urls.ownerOf(hash, key);
    if (owner && staysOwner(owner, key, state.page)) return this.demote(key, state, owner.key, hash);
    // With no owner in sight, as when the rival has just given way to a third, claiming it again tells the real one.
    this.store.database.put(ownerKey(hash), key);
    if (owner) this.demote(owner.key, owner.state, key, hash);
  }

  makeCopy(key: string, state: UrlState, target: string, hash: string): void {
    const alias = this.asAlias(key, state, target);
    this.store.database.put(copiesPrefix(hash) + key, true);
    this.store.urls.settle(key, { ...alias, copyOf: hash }, 'duplicate', this.store.urls.get(target)?.url);
  }

  makeRedirect(key: string, state: UrlState, targetUrl: string): void {
    this.store.urls.settle(key, this.asAlias(key, state, urlKey(targetUrl)), 'redirect', targetUrl);
  }

  drop(key: string, state: UrlState, { status, detail }: Verdict): void {
    const { urls } = this.store;
    const cleared = this.cleared(key, state);
    // The index may still hold the text of a page that went earlier.
    const erase = (status === 'removed' && state.entrySequence !== undefined) || undefined;
    const isNews = erase === true || state.page !== undefined || state.target !== undefined;
    urls.settle(key, isNews ? urls.withEntry(cleared, { kind: 'deletion', key, erase }) : cleared, status, detail);
  }

  /** A page that was waiting for its revisit still gets it, since it may have changed. */
  private demote(key: string, state: UrlState, target: string, hash: string): void {
    const { urls, database } = this.store;
    const hasLeft = !stillGives(state);
    database.put(
      ORPHAN_PREFIX + hash,
      hasLeft ? 'left' : (database.get<Orphaning>(ORPHAN_PREFIX + hash) ?? 'outranked'),
    );
    // What becomes of a URL that has left is for the review to decide.
    if (hasLeft) return;
    if (!this.store.holds(key)) return this.store.hostLeases.send(hostOf(key), { kind: 'rival', key });
    this.makeCopy(key, state, target, hash);
    if (state.queued) urls.enqueue(key, urls.get(key) as UrlState, state.depth);
  }

  private asAlias(key: string, state: UrlState, target: string): UrlState {
    const alias = { ...this.cleared(key, state), target };
    return state.target === target && !state.needsBody
      ? alias
      : this.store.urls.withEntry(alias, { kind: 'alias', key, target });
  }

  private cleared(key: string, state: UrlState): UrlState {
    const { database } = this.store;
    if (state.copyOf !== undefined) database.delete(copiesPrefix(state.copyOf) + key);
    if (state.page && database.get(ownerKey(state.page.hash)) === key) {
      database.delete(ownerKey(state.page.hash));
      database.put(ORPHAN_PREFIX + state.page.hash, 'left' satisfies Orphaning);
    }
    return changed(state, { page: undefined, target: undefined, copyOf: undefined, needsBody: undefined });
  }
}

/** False for a stored page that has just been seen to be gone, to redirect, or to give the content of another. */
const stillGives = ({ status }: UrlState): boolean =>
  status !== 'redirect' && status !== 'duplicate' && !removesPage(status);

/** The order depends on the URLs alone, never on which came first. A URL that no longer gives the page has no claim. */
function staysOwner(owner: Owner, key: string, facts: PageFacts): boolean {
  if (!stillGives(owner.state)) return false;
  return (owner.page.preference - facts.preference || owner.key.length - key.length || compareText(owner.key, key)) < 0;
}
