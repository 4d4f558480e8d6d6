import { mixBits } from '../../../common/index.js';
import { ByteReader } from '../../support/bytes.js';
import type { Spill } from '../../support/Spill.js';

export interface SortedTexts {
  bytes: Uint8Array;
  /** Where the records of each document start, and then where the last ends. */
  starts: Uint32Array;
  /** Two numbers for each document, which stand for its records in whatever order. */
  hashes: Uint32Array;
}

/** The spill's records each start with a document, which is left out. */
export function sortByDocument(texts: Spill, docCount: number): SortedTexts {
  const forEachRecord = (visit: (doc: number, chunk: Uint8Array, start: number, end: number) => void): void => {
    for (const chunk of texts.chunks()) {
      for (const reader = new ByteReader(chunk); reader.hasMore;) {
        const doc = reader.varint();
        const start = reader.at;
        reader.varint();
        reader.varint();
        reader.skipText();
        visit(doc, chunk, start, reader.at);
      }
    }
  };
  const starts = new Uint32Array(docCount + 1);
  forEachRecord((doc, _, start, end) => (starts[doc + 1] += end - start));
  for (let doc = 0; doc < docCount; doc++) starts[doc + 1] += starts[doc];
  const bytes = new Uint8Array(starts[docCount]);
  const next = starts.slice();
  const hashes = new Uint32Array(docCount * 2);
  forEachRecord((doc, chunk, start, end) => {
    let low = 0x811c9dc5 | 0;
    let high = 0x2f0b4c47;
    for (let at = start, to = next[doc]; at < end; at++) {
      const byte = (bytes[to++] = chunk[at]);
      low = Math.imul(low ^ byte, 0x01000193);
      high = Math.imul(high ^ byte ^ (high >>> 15), 0x9e3779b1);
    }
    next[doc] += end - start;
    hashes[doc * 2] += mixBits(low);
    hashes[doc * 2 + 1] += mixBits(high);
  });
  return { bytes, starts, hashes };
}
