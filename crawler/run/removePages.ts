import { setTimeout as sleep } from 'node:timers/promises';
import { BusyError } from '../../common/index.js';
import type { CrawlBackend } from '../state/StateStore.js';
import { CrawlMeter } from '../report/CrawlMeter.js';
import { StatusPublisher } from '../report/StatusPublisher.js';
import { CrawlStore } from '../state/CrawlStore.js';
import { Deduplicator } from '../pipeline/record/Deduplicator.js';
import { Remover } from '../pipeline/record/Remover.js';
import type { RemovalRequest, RemovalResult } from '../state/Inbox.js';
import { requireWholeCrawl } from '../state/move.js';

const POLL_MS = 200;

/** Resolves once the store has done it: by itself or, during the crawl of a data folder, through the crawler. */
export async function removePages(backend: CrawlBackend, request: RemovalRequest): Promise<RemovalResult> {
  const { inbox } = backend;
  if (!inbox) return withRemover(backend, (remover) => remover.apply(request));
  // Nothing may be posted into data of an unknown version.
  await backend.hasCrawl();
  const id = await inbox.post(request);
  for (;;) {
    await withRemover(backend, (remover) => inbox.serve((waiting) => remover.apply(waiting))).catch((error: Error) =>
      error instanceof BusyError ? sleep(POLL_MS) : Promise.reject(error),
    );
    const result = await inbox.takeResult(id);
    if (result) return result;
  }
}

async function withRemover<Result>(backend: CrawlBackend, use: (remover: Remover) => Promise<Result>): Promise<Result> {
  const store = await CrawlStore.open(backend);
  try {
    requireWholeCrawl(store);
    const result = await use(new Remover(store, new Deduplicator(store)));
    await new StatusPublisher(store).update(new CrawlMeter(store.tallies).progress());
    return result;
  } finally {
    await store.close();
  }
}
