import { type DataFolder, LogPageStore, type PageRecord, urlKey } from '../../common/index.js';
import type { PageSource } from '../../interface/index.js';

/** Reads indexed pages back from the page log of a data folder, or of its manual. */
export class FolderPages implements PageSource {
  private readonly own: LogPageStore;
  private readonly manual: LogPageStore;

  constructor(data: DataFolder) {
    this.own = new LogPageStore(data);
    this.manual = new LogPageStore(data.manual());
  }

  read({ url, sequence, isManual }: Parameters<PageSource['read']>[0]): Promise<PageRecord | undefined> {
    return (isManual ? this.manual : this.own).page({ key: urlKey(url), sequence });
  }
}
