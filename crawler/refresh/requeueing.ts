import type { CrawlStore } from '../store/CrawlStore.js';
import { isParked, type UrlState } from '../store/UrlState.js';
import type { Admission } from '../visit/Admission.js';

/** Queues every known URL for a refresh, or only those whose record the log has lost. */
export async function requeueKnownUrls(store: CrawlStore, admission: Admission, which: 'all' | 'lost'): Promise<void> {
  await store.commit();
  const isIntact = intactRecords(store);
  await store.forEachUrl((key, state) => {
    const isLost = state.entrySequence !== undefined && !isIntact(state.entrySequence);
    if (isLost && !state.page && state.target === undefined) {
      store.urls.save(key, store.urls.withEntry(state, { kind: 'deletion', key }));
    } else if (isLost) {
      admission.requeue(key, { ...state, needsBody: true });
    }
    const current = store.urls.get(key) as UrlState;
    if (which === 'all' && !current.queued && (current.page || !isParked(current.status)))
      admission.requeue(key, current);
  });
}

function intactRecords(store: CrawlStore): (sequence: number) => boolean {
  const last = store.reader.position()?.lastSequence ?? 0;
  const bits = new Uint8Array(Math.floor(last / 8) + 1);
  for (const { sequence } of store.reader.read({ through: last, onDamage: () => store.setChores({ reclaim: true }) })) {
    bits[Math.floor(sequence / 8)] |= 1 << (sequence % 8);
  }
  return (sequence) => sequence > last || (bits[Math.floor(sequence / 8)] & (1 << (sequence % 8))) !== 0;
}
