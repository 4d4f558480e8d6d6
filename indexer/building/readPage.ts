import {
  type ContentSelectors,
  EXTRACTOR_VERSION,
  extractPage,
  type PageHeader,
  type PageRecord,
  type ParsedPage,
  decodeParsedPage,
} from '../../common/index.js';

/** A page of the log with just the bytes that indexing needs: its parsed form, or its HTML if that is outdated. */
export interface PackedPage {
  key: string;
  sequence: number;
  header: PageHeader;
  isRaw: boolean;
  bytes: Uint8Array;
}

export function packedPage(record: PageRecord, selectors: ContentSelectors): PackedPage {
  const { key, sequence, header } = record;
  const isRaw = header.extractor !== EXTRACTOR_VERSION || selectors.keep.length + selectors.drop.length > 0;
  // A copy, since a record's bytes are a view of a much larger buffer.
  return { key, sequence, header, isRaw, bytes: new Uint8Array(isRaw ? record.raw : record.parsed) };
}

/** Throws PageRefusedError for HTML that the present extractor refuses. */
export function readPage({ isRaw, bytes, header }: PackedPage, selectors: ContentSelectors): ParsedPage {
  return isRaw ? extractPage(bytes, header, selectors) : decodeParsedPage(bytes);
}
