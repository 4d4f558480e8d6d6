import { hostOf } from '../../../common/index.js';
import { withOtherSlash } from '../../frontier/urls/addresses.js';
import type { Removal } from '../../state/CrawlPlan.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import type { Deduplicator } from './Deduplicator.js';
import type { UrlState } from '../../state/UrlState.js';
import type { RemovalRequest, RemovalResult } from '../../state/Inbox.js';
import { rulesOf } from '../../frontier/scope/ScopeRules.js';
import { copiesPrefix } from '../../state/UrlTable.js';

const sameRemoval = (a: Removal, b: Removal): boolean => a.kind === b.kind && a.value === b.value;

/** Takes URLs out of the store for good. The plan remembers them, so that no crawl or import brings them back. */
export class Remover {
  constructor(
    private readonly store: CrawlStore,
    private readonly deduplicator: Deduplicator,
  ) {}

  async apply(request: RemovalRequest): Promise<RemovalResult> {
    const { store } = this;
    const removals = request.removals.map((removal) => this.asKnown(removal));
    if (request.undo) return this.undo(removals);
    await store.commit();
    const changed = [...removals];
    for (const removal of removals) changed.push(...(await this.otherAddresses(removal)));
    const led = removals.flatMap((removal) =>
      this.keysOf(removal).map((key) => this.store.urls.resolve(key)?.key ?? key),
    );
    const { plan } = store;
    store.setPlan({
      ...plan,
      removals: [...plan.removals.filter((old) => !changed.some((added) => sameRemoval(old, added))), ...changed],
    });
    let removed = 0;
    await store.forEachUrl((key, state) => {
      if (this.dropIfRemoved(key, state) && state.page) removed++;
    });
    await store.reclaimSpace();
    const stillStored = led.flatMap((key) => (store.urls.get(key)?.page ? [key] : []));
    return { removed, pages: store.tallies.total.pages, changed, stillStored };
  }

  dropIfRemoved(key: string, state: UrlState): boolean {
    const verdict = rulesOf(this.store).removed(state.url);
    if (!verdict || state.status === 'removed') return false;
    this.store.setPending({ reclaim: true });
    this.deduplicator.drop(key, state, verdict);
    return true;
  }

  private async undo(removals: Removal[]): Promise<RemovalResult> {
    const { plan } = this.store;
    const changed = plan.removals.filter((old) =>
      removals.some((undone) => sameRemoval(old, undone) || old.copyOf === undone.value),
    );
    this.store.setPlan({ ...plan, removals: plan.removals.filter((old) => !changed.includes(old)) });
    await this.store.commit();
    return { removed: 0, pages: this.store.tallies.total.pages, changed, stillStored: [] };
  }

  /** People name a page by its staging address, or with the final slash wrong. */
  private asKnown({ kind, value }: Removal): Removal {
    if (kind === 'host') return { kind, value };
    const listed: Removal = { kind, value: rulesOf(this.store).seeds.listedUrl(value) };
    const respelled: Removal = { kind, value: withOtherSlash(listed.value) };
    const isKnown = (removal: Removal): boolean => this.keysOf(removal).some((key) => this.store.urls.get(key));
    return !isKnown(listed) && isKnown(respelled) ? respelled : listed;
  }

  /** Left alone, a copy on the same host, such as /index.html beside /, would bring the page back. */
  private async otherAddresses(removal: Removal): Promise<Removal[]> {
    const found: Removal[] = [];
    for (const key of this.keysOf(removal)) {
      const page = this.store.urls.get(key)?.page;
      if (!page) continue;
      for await (const copies of this.store.database.scan(copiesPrefix(page.hash))) {
        for (const [value] of copies)
          if (hostOf(value) === hostOf(key)) found.push({ kind: 'url', value, copyOf: removal.value });
      }
    }
    return found;
  }

  private keysOf({ kind, value }: Removal): string[] {
    return kind === 'url' ? ['http:', 'https:'].map((scheme) => value.replace(/^https?:/, scheme)) : [];
  }
}
