import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { type DataFolder, LogPageStore, PageLogReader, type PageRecord } from '../../../common/index.js';
import { IndexSnapshot } from '../../embedded/reading/IndexSnapshot.js';
import type { ListedPage, PageListing, PageVersion } from '../VectorStore.js';

const RECORDS_BETWEEN_YIELDS = 500;

/** The pages of a data folder's log, by the PageRank that its index gives them. */
export class FolderPageListing implements PageListing {
  private readonly log: PageLogReader;
  private readonly store: LogPageStore;

  constructor(private readonly data: DataFolder) {
    this.log = new PageLogReader(data);
    this.store = new LogPageStore(data);
  }

  /** The number of the log's last record. */
  stamp(): Promise<string> {
    return new Promise((resolve) => resolve(String(this.log.position()?.lastSequence ?? 0)));
  }

  async list(): Promise<ListedPage[]> {
    const pages = new Map<string, ListedPage & { rank: number }>();
    let count = 0;
    for (const record of this.log.read()) {
      const { key, sequence } = record;
      if (record.kind === 'page') pages.set(key, { key, sequence, size: record.parsedLength, rank: 0 });
      else if (record.kind !== 'outcome') pages.delete(key);
      if (++count % RECORDS_BETWEEN_YIELDS === 0) await yieldToEventLoop();
    }
    const ranks = this.ranksBySequence();
    for (const page of pages.values()) page.rank = ranks.get(page.sequence) ?? 0;
    return [...pages.values()].sort((a, b) => b.rank - a.rank || a.sequence - b.sequence);
  }

  read(page: PageVersion): Promise<PageRecord | undefined> {
    return this.store.page(page);
  }

  private ranksBySequence(): Map<number, number> {
    const ranks = new Map<number, number>();
    const snapshot = IndexSnapshot.open(this.data);
    try {
      for (const segment of snapshot?.segments ?? []) {
        const [sequences, own] = [segment.readSequences(), segment.links?.readRanks()];
        if (own) segment.forEachLive((doc) => ranks.set(sequences[doc], own[doc]));
      }
    } finally {
      snapshot?.close();
    }
    return ranks;
  }
}
