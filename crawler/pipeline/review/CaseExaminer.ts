import { hostOf, urlKey } from '../../../common/index.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import { type Proposal, PROPOSAL_PREFIX, removesPage, type Replacement } from '../../state/Proposal.js';
import { isOtherThanPage, type StoredPage, type UrlState } from '../../state/UrlState.js';
import { copiesPrefix } from '../../state/UrlTable.js';
import type { ContentComparer } from '../judge/ContentComparer.js';
import { wasDenied } from '../parse/signIn.js';
import type { Case } from './judgeSite.js';

const OUTAGE_ADDRESS = /status|maintenance|unavailable|offline|outage|sorry|error/i;

type Redirection = Proposal & { kind: 'redirect' };

/** Works out what an open proposal amounts to, from where its URL leads now. */
export class CaseExaminer {
  constructor(
    private readonly store: CrawlStore,
    private readonly comparer: ContentComparer,
  ) {}

  /** Undefined if it cannot be decided yet. */
  async examine(key: string, page: StoredPage, proposal: Proposal): Promise<Case | undefined> {
    const found = { key, proposal, old: page };
    switch (proposal.kind) {
      case 'removal':
        return { ...found, hasMoved: await this.isElsewhere(key, page) };
      case 'login':
      case 'refusal':
        return found;
      case 'change': {
        const { hash, previous } = proposal;
        const changed = { ...found, old: previous ?? page, isSoftError: !previous };
        const replacement = proposal.replacement ?? (previous && (await this.replacementOf(changed, key, page)));
        return { ...changed, shown: { hash, replacement }, asksForLogin: replacement?.asksForLogin };
      }
      case 'copy': {
        const owner = this.store.urls.ownerOf(proposal.hash, key);
        return owner && this.leadsTo(found, owner.key, owner.page);
      }
      case 'redirect':
        return this.examineRedirect(found, proposal);
    }
  }

  /** A page that cannot be read is no proof of a move. */
  async hasMovedTo({ key: oldKey, old }: Case, key: string, page: StoredPage): Promise<boolean> {
    const [record, shown] = [await this.comparer.recordOf(oldKey, old), await this.comparer.recordOf(key, page)];
    if (!record || !shown) return false;
    return (await this.comparer.replacementOf(record, old, shown, page))?.keepsOwnWords ?? true;
  }

  /** What the page at `key` has in place of a case's own content; undefined if it has that content. */
  private async replacementOf(
    { key: oldKey, old }: Case,
    key: string,
    page: StoredPage,
  ): Promise<Replacement | undefined> {
    const [record, shown] = [await this.comparer.recordOf(oldKey, old), await this.comparer.recordOf(key, page)];
    return record && shown && this.comparer.replacementOf(record, old, shown, page);
  }

  private async leadsTo(found: Case, into: string, page: StoredPage): Promise<Case> {
    const replacement = await this.replacementOf(found, into, page);
    return { ...found, into, shown: { hash: page.hash, replacement }, asksForLogin: replacement?.asksForLogin };
  }

  private async examineRedirect(found: Case, { targetUrl, isPermanent }: Redirection): Promise<Case | undefined> {
    const end = this.endOf(urlKey(targetUrl), found.old);
    if (!end) return undefined;
    const { key, state } = end;
    if (state.copyOf !== undefined) return { ...found, into: key, shown: { hash: found.old.hash } };
    if (state.page && state.status === 'stored') {
      const led = await this.leadsTo(found, key, state.page);
      const { asksForLogin, keepsOwnWords, hasProse } = led.shown?.replacement ?? {};
      return { ...led, isSoftError: !isPermanent && asksForLogin && !keepsOwnWords && !hasProse };
    }
    if (wasDenied(state)) return { ...found, isSoftError: true, asksForLogin: true };
    if (isOtherThanPage(state.status)) return found;
    // A page that has moved waits for its new address to answer, as it would wait for its own.
    if (isPermanent) return removesPage(state.status) || state.status === 'needs-javascript' ? found : undefined;
    // A passing redirect to another site is how single sign-on looks, whatever its address is called.
    const asksForLogin = hostOf(key) !== hostOf(found.key) && !OUTAGE_ADDRESS.test(key);
    return { ...found, isSoftError: true, asksForLogin };
  }

  /** Whether another URL gave the same content in this refresh. */
  private async isElsewhere(key: string, { hash }: StoredPage): Promise<boolean> {
    const { urls, database } = this.store;
    if (urls.ownerOf(hash, key)?.state.status === 'stored') return true;
    for await (const copies of database.scan(copiesPrefix(hash)))
      if (copies.some(([copy]) => urls.get(copy)?.status === 'duplicate' && urls.get(copy)?.copyOf === hash))
        return true;
    return false;
  }

  /** Follows aliases and proposed redirects, but not from a copy of the page itself, which is where it has moved. */
  private endOf(start: string, page: StoredPage): { key: string; state: UrlState } | undefined {
    const { urls, database } = this.store;
    const seen = new Set<string>();
    for (let key = start; !seen.has(key);) {
      seen.add(key);
      const state = urls.get(key);
      if (!state || state.queued) return undefined;
      const proposal = database.get<Proposal>(PROPOSAL_PREFIX + key);
      const proposed =
        proposal?.kind === 'redirect'
          ? urlKey(proposal.targetUrl)
          : proposal?.kind === 'copy'
            ? urls.ownerOf(proposal.hash)?.key
            : undefined;
      const next = state.page ? proposed : state.target;
      if (next === undefined || state.copyOf === page.hash) return { key, state };
      key = next;
    }
    return undefined;
  }
}
