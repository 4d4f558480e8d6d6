import {
  type ContentSelectors,
  type LogRecord,
  type PageRecord,
  PageRefusedError,
  type DocumentUnits,
} from '../../../common/index.js';
import type { Stream } from '../../signals/PageSet.js';
import { readPage } from './readPage.js';

/** The document of each page among the records, with its number. A page that the extractor refuses is left out. */
export async function* readDocuments(
  records: Stream<LogRecord>,
  selectors: ContentSelectors,
  numberOf: (record: PageRecord) => number,
): AsyncGenerator<[number, DocumentUnits]> {
  for await (const record of records) {
    if (record.kind !== 'page') continue;
    try {
      yield [numberOf(record), await readPage(record, selectors)];
    } catch (error) {
      if (!(error instanceof PageRefusedError)) throw error;
    }
  }
}
