import { type DataFolder, PageLogReader, type PageRecord } from '../../common/index.js';
import type { PageSource } from '../../interface/index.js';

/** Reads indexed pages back from the page log of a data folder, or of its manual. */
export class FolderPages implements PageSource {
  private readonly own: PageLogReader;
  private readonly manual: PageLogReader;

  constructor(data: DataFolder) {
    this.own = new PageLogReader(data);
    this.manual = new PageLogReader(data.manual());
  }

  read({ url, sequence, isManual }: Parameters<PageSource['read']>[0]): Promise<PageRecord | undefined> {
    return new Promise((resolve) => {
      const record = (isManual ? this.manual : this.own).get(sequence);
      // After a fresh crawl into the same folder, an old index's numbers belong to other pages.
      resolve(record?.kind === 'page' && record.header.url === url ? record : undefined);
    });
  }
}
