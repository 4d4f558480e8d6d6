import { type Block, decodeDocument, EXTRACTORS, type PageRecord } from '../../common/index.js';

const NO_SELECTORS = { keep: [], drop: [] };
/** It is parsed in the server's own thread. */
const MAX_BYTES_PARSED_AGAIN = 2 * 2 ** 20;

/** A page that an earlier release stored knows no lists, tables or code, so its HTML is read again. */
export async function storedBlocks(record: PageRecord): Promise<Block[]> {
  const { header, rawLength } = record;
  const isParsedAgain =
    (header.type ?? 'html') === 'html' &&
    rawLength <= MAX_BYTES_PARSED_AGAIN &&
    EXTRACTORS.isOutdated(header, NO_SELECTORS);
  const parsed = isParsedAgain
    ? await EXTRACTORS.extractAgain(header, record.raw, NO_SELECTORS).catch(() => record.parsed)
    : record.parsed;
  return [...decodeDocument(parsed).blocks];
}
