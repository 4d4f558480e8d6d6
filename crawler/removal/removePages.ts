import { setTimeout as sleep } from 'node:timers/promises';
import { BusyError, type DataFolder, PageLogReader } from '../../common/index.js';
import { CrawlMeter } from '../report/CrawlMeter.js';
import { StatusPublisher } from '../report/statusFile.js';
import { CrawlStore } from '../store/CrawlStore.js';
import { PageShelf } from '../store/PageShelf.js';
import { Inbox } from './Inbox.js';
import { type RemovalRequest, type RemovalResult, Remover } from './Remover.js';

const POLL_MS = 200;

/** Resolves once the store has done it: by itself or, during a crawl, through the crawler. */
export async function removePages(data: DataFolder, request: RemovalRequest): Promise<RemovalResult> {
  // Nothing may be posted into data of an unknown version.
  new PageLogReader(data).position();
  const inbox = new Inbox(data);
  const id = await inbox.post(request);
  for (;;) {
    await serveInbox(data, inbox).catch((error: Error) =>
      error instanceof BusyError ? sleep(POLL_MS) : Promise.reject(error),
    );
    const result = await inbox.takeResult(id);
    if (result) return result;
  }
}

async function serveInbox(data: DataFolder, inbox: Inbox): Promise<void> {
  const store = await CrawlStore.open(data);
  try {
    const remover = new Remover(store, new PageShelf(store));
    await inbox.serve((request) => remover.apply(request));
    await new StatusPublisher(store).update(new CrawlMeter(store.tallies).progress());
  } finally {
    await store.close();
  }
}
