import { type DataFolder, LogPageStore, PageLogReader, type PageStore } from '../../../common/index.js';
import { Inbox } from '../../removal/Inbox.js';
import type { PublishedStatus } from '../../report/StatusPublisher.js';
import type { CrawlHome, Frontier } from '../Frontier.js';
import { FolderFrontier } from './FolderFrontier.js';
import { readCrawlStatus } from './statusFile.js';

/** The crawl in a data folder. */
export class FolderHome implements CrawlHome {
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

  open(): Promise<Frontier> {
    return FolderFrontier.open(this.data, this.logFileBytes);
  }

  readStatus(): Promise<PublishedStatus | undefined> {
    return new Promise((resolve) => resolve(readCrawlStatus(this.data)));
  }
}
