import { urlKey } from '../../common/index.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import { isParked, type UrlState } from '../state/UrlState.js';
import { STATE_PREFIX } from '../state/UrlTable.js';
import type { Admission } from '../frontier/Admission.js';
import { awaitedGroup } from '../pipeline/parse/wantedTypes.js';

/** Queues the URLs that were passed over for a type which is on now, and no others. */
export async function requeuePassedOver(store: CrawlStore, admission: Admission): Promise<void> {
  const { addedTypes } = store.pending;
  if (!addedTypes) return;
  await store.forEachUrl((key, state) => {
    const group = state.queued ? undefined : awaitedGroup(state);
    if (group === 'any' || (group && addedTypes.includes(group))) admission.requeue(key, state);
  });
  store.setPending({ addedTypes: undefined });
}

/** Queues every known URL for a refresh, or only those whose record the page store has lost. */
export async function requeueKnownUrls(store: CrawlStore, admission: Admission, which: 'all' | 'lost'): Promise<void> {
  let lost = new Set<string>();
  const findLost = async (keys: string[]): Promise<void> => {
    const names = keys.map((key) => ({ key, sequence: store.urls.get(key)?.entrySequence ?? 0 }));
    lost = await store.pages.lacking(names.filter(({ sequence }) => sequence > 0));
  };
  const requeue = (key: string, state: UrlState): void => {
    if (lost.has(key) && !state.page && state.target === undefined) {
      store.urls.save(key, store.urls.withEntry(state, { kind: 'deletion', key }));
    } else if (lost.has(key)) {
      admission.requeue(key, { ...state, needsBody: true });
    }
    const current = store.urls.get(key) as UrlState;
    if (which === 'all' && !current.queued && (current.page || !isParked(current.status)))
      admission.requeue(key, current);
  };
  await store.forEachUrl(requeue, STATE_PREFIX, findLost);
}

/** Puts URLs first that the owner says have changed or are new. Their validators may not have changed, so none is sent. */
export function queueRevisits(store: CrawlStore, admission: Admission, urls: readonly string[]): void {
  for (const url of urls) {
    const key = urlKey(url);
    admission.admit(url, { depth: store.urls.get(key)?.depth ?? 1 });
    const state = store.urls.get(key);
    if (state && (state.page || !isParked(state.status))) store.urls.enqueue(key, { ...state, needsBody: true }, 0);
  }
}
