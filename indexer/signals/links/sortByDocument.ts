/** A spill of link texts holds records that each start with a document, which the results here leave out. */
import { mixBits } from '../../../common/index.js';
import { ByteReader } from '../../support/bytes.js';
import type { Spill } from '../../support/Spill.js';

export interface SortedTexts {
  bytes: Uint8Array;
  /** Where the records of each document start, and then where the last ends. */
  starts: Uint32Array;
}

export interface TextSurvey {
  /** Of the records of each document. */
  sizes: Uint32Array;
  /** Two numbers for each document, which stand for its records in whatever order. */
  hashes: Uint32Array;
}

export function surveyTexts(texts: Spill, docCount: number): TextSurvey {
  const [sizes, hashes] = [new Uint32Array(docCount), new Uint32Array(docCount * 2)];
  forEachRecord(texts, (doc, chunk, start, end) => {
    let low = 0x811c9dc5 | 0;
    let high = 0x2f0b4c47;
    for (let at = start; at < end; at++) {
      low = Math.imul(low ^ chunk[at], 0x01000193);
      high = Math.imul(high ^ chunk[at] ^ (high >>> 15), 0x9e3779b1);
    }
    sizes[doc] += end - start;
    hashes[doc * 2] += mixBits(low);
    hashes[doc * 2 + 1] += mixBits(high);
  });
  return { sizes, hashes };
}

/** `sizes` are those of a survey, with 0 for each document that is not wanted. */
export function sortByDocument(texts: Spill, sizes: Uint32Array): SortedTexts {
  const starts = new Uint32Array(sizes.length + 1);
  for (let doc = 0; doc < sizes.length; doc++) starts[doc + 1] = starts[doc] + sizes[doc];
  const bytes = new Uint8Array(starts[sizes.length]);
  const next = starts.slice();
  forEachRecord(texts, (doc, chunk, start, end) => {
    if (sizes[doc] === 0) return;
    for (let at = start, to = next[doc]; at < end; at++) bytes[to++] = chunk[at];
    next[doc] += end - start;
  });
  return { bytes, starts };
}

function forEachRecord(
  texts: Spill,
  visit: (doc: number, chunk: Uint8Array, start: number, end: number) => void,
): void {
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
}
