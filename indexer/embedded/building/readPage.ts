import {
  type ContentSelectors,
  decodeDocumentUnits,
  type DocumentUnits,
  EXTRACTORS,
  type PageHeader,
  type PageRecord,
} from '../../../common/index.js';

/** Just the bytes that indexing needs: the parsed form or, if that is outdated, the raw page. */
export function bytesToIndex(record: PageRecord, selectors: ContentSelectors): Uint8Array {
  return EXTRACTORS.isOutdated(record.header, selectors) ? record.raw : record.parsed;
}

/** The present parsed form, from `bytesToIndex`. Throws PageRefusedError for a page that its extractor now refuses. */
export async function parsedForm(
  header: PageHeader,
  bytes: Uint8Array,
  selectors: ContentSelectors,
): Promise<Uint8Array> {
  return EXTRACTORS.isOutdated(header, selectors) ? EXTRACTORS.extractAgain(header, bytes, selectors) : bytes;
}

export async function readPage(record: PageRecord, selectors: ContentSelectors): Promise<DocumentUnits> {
  return decodeDocumentUnits(await parsedForm(record.header, bytesToIndex(record, selectors), selectors));
}
