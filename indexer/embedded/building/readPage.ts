import {
  type ContentSelectors,
  decodePageUnits,
  encodeParsedPage,
  EXTRACTOR_VERSION,
  extractPage,
  type PageHeader,
  type PageRecord,
  type PageUnits,
} from '../../../common/index.js';

/** Whether the parsed form of a page is outdated, so that it must be read from its HTML. */
export function needsHtml({ extractor }: PageHeader, { keep, drop }: ContentSelectors): boolean {
  return extractor !== EXTRACTOR_VERSION || keep.length + drop.length > 0;
}

/** Just the bytes that indexing needs. */
export function bytesToIndex(record: PageRecord, selectors: ContentSelectors): Uint8Array {
  return needsHtml(record.header, selectors) ? record.raw : record.parsed;
}

/** Throws PageRefusedError for HTML that the present extractor refuses. */
export function readPage(header: PageHeader, bytes: Uint8Array, selectors: ContentSelectors): PageUnits {
  return decodePageUnits(
    needsHtml(header, selectors) ? encodeParsedPage(extractPage(bytes, header, selectors)) : bytes,
  );
}
