import { type DataFolder, LogPageStore, PageLogReader, type PageStore } from '../../../common/index.js';
import { Inbox } from '../Inbox.js';
import type { PublishedStatus } from '../PublishedStatus.js';
import type { CrawlBackend, StateStore } from '../StateStore.js';
import { LevelStateStore } from './LevelStateStore.js';
import { readCrawlStatus } from './statusFile.js';

/** The crawl in a data folder. */
export class FolderBackend implements CrawlBackend {
  readonly inbox: Inbox;

  constructor(
    private readonly data: DataFolder,
    private readonly logFileBytes?: number,
  ) {
    this.inbox = new Inbox(data);
  }

  /** A new reader each time, so that none holds what it saw of an earlier run. */
  get pages(): PageStore {
    return new LogPageStore(this.data);
  }

  /** Data of an unknown version is refused here. */
  hasCrawl(): Promise<boolean> {
    return new Promise((resolve) =>
      resolve(new PageLogReader(this.data).position() !== undefined || this.data.hasCrawl()),
    );
  }

  open(): Promise<StateStore> {
    return LevelStateStore.open(this.data, this.logFileBytes);
  }

  readStatus(): Promise<PublishedStatus | undefined> {
    return new Promise((resolve) => resolve(readCrawlStatus(this.data)));
  }
}
