import {
  type DataFolder,
  type OperatorReports,
  PageLogReader,
  type Status,
  type UrlStory,
} from '../../common/index.js';
import { FolderBackend, readCrawlStatus, UrlNarrator } from '../../crawler/index.js';
import { readIndexFacts, readPageFacts } from '../../indexer/index.js';
import { indexTeller } from './describeIndexed.js';

/** Joins what the crawler and the indexer know of a data folder. */
export class FolderReports implements OperatorReports {
  constructor(private readonly root: DataFolder) {}

  status(): Promise<Status> {
    return new Promise((resolve) => resolve(readStatus(this.root.current())));
  }

  why(url: string): Promise<UrlStory> {
    const data = this.root.current();
    return new UrlNarrator(
      new FolderBackend(data),
      indexTeller((key) => readPageFacts(data, key)),
    ).tell(url);
  }
}

function readStatus(data: DataFolder): Status {
  const facts = readIndexFacts(data);
  const position = new PageLogReader(data).position();
  const crawl = readCrawlStatus(data)?.status ?? null;
  const common = { isManual: data.holdsManual, storeBytes: position?.bytes ?? 0, crawl };
  if (!facts) return { ...common, index: null };
  const { logId, sequence, ...index } = facts;
  return {
    ...common,
    index: { ...index, lag: (position?.lastSequence ?? 0) - (logId === position?.id ? sequence : 0) },
  };
}
