import type { IntList } from '../../../common/index.js';
import type { Arena } from './Arena.js';
import { type Bitmap, countBits, lowestBit, unite } from './bitmaps.js';
import { bytesOf, fixedAt, NO_BYTES } from '../../support/bytes.js';
import { BODY, FIELD_COUNT, POSITION_BITS } from './fields.js';
import type { ByteSource } from './IndexFile.js';
import {
  bitmapWords,
  BLOCK_BITS,
  CODE_VALUE,
  countBytesOf,
  HAS_FIELDS,
  isDense,
  SHARES_PLACES,
  SKIP_BYTES,
  skipCount,
} from './postingLayout.js';
import type { TermEntry } from './TermScanner.js';

/** A term of up to this size is read whole, with its positions. */
const SMALL_TERM_BYTES = 1 << 14;
/** Positions are read about this much at a time, so that a common word costs a few reads and a bounded buffer. */
const POSITION_WINDOW = 1 << 19;
/** Passing over this many documents is quicker than a skip. */
const NEAR = 8;

/** After `readCounts`: the count in each field whose bit it returned. */
export const FIELD_COUNTS = new Int32Array(FIELD_COUNT);

/** The documents of one term, each known by its index in the list. Going forwards is the quickest. */
export class PostingList {
  readonly length: number;
  readonly bytes: Uint8Array;
  /** Where the code of the first document lies in `bytes`. */
  readonly codesAt: number;
  private readonly isDense: boolean;
  /** A bitmap, or the documents in order. */
  private readonly docs: Int32Array;
  /** For each number of a bitmap, how many documents come before it. */
  private ranks?: Int32Array;
  private searchedIndex = 0;
  private countsIndex = 0;
  private countsOffset = 0;
  private positionsIndex = 0;
  private positionsOffset = 0;
  private window = NO_BYTES;
  private windowStart = 0;
  private windowEnd = 0;

  /** It is of no use once the arena is reset. */
  constructor(
    private readonly source: ByteSource,
    private readonly entry: TermEntry,
    fileDocs: number,
    private readonly arena: Arena<Int32Array>,
  ) {
    const { docCount, offset, postingBytes, positionBytes } = entry;
    const isSmall = postingBytes + positionBytes <= SMALL_TERM_BYTES;
    const bytes = (this.bytes = source.read(offset, postingBytes + (isSmall ? positionBytes : 0)));
    if (isSmall) {
      this.window = bytes;
      this.windowStart = -postingBytes;
      this.windowEnd = positionBytes;
    }
    this.length = docCount;
    this.isDense = isDense(docCount, fileDocs);
    const docs = (this.docs = arena.take(this.isDense ? bitmapWords(fileDocs) : docCount));
    if (this.isDense) bytesOf(docs).set(bytes.subarray(0, docs.byteLength));
    this.codesAt = this.isDense ? docs.byteLength : decodeDocs(bytes, 0, docCount, docs);
  }

  /** Only a dense list has one. */
  get bitmap(): Bitmap | undefined {
    return this.isDense ? this.docs : undefined;
  }

  addTo(target: Bitmap): void {
    const { docs } = this;
    if (this.isDense) return unite(target, docs);
    for (let index = 0; index < docs.length; index++) target[docs[index] >> 5] |= 1 << docs[index];
  }

  /** Writes its documents that are among `wanted`, and their indexes, from `start` on. Gives where that ends. */
  select(wanted: Bitmap, selected: Int32Array, indexes: Int32Array, start: number): number {
    const { docs } = this;
    let end = start;
    if (this.isDense) {
      for (let at = 0, rank = 0; at < docs.length; at++) {
        const word = docs[at];
        const chosen = word & wanted[at];
        for (let rest = chosen, index = rank; rest !== 0; rest &= rest - 1) {
          const bit = rest & -rest;
          selected[end] = (at << 5) + 31 - Math.clz32(bit);
          indexes[end++] = chosen === word ? index++ : rank + countBits(word & (bit - 1));
        }
        rank += countBits(word);
      }
      return end;
    }
    // Without a branch, which would be mispredicted half the time. So the arrays need one place to spare.
    for (let index = 0; index < docs.length; index++) {
      const doc = (selected[end] = docs[index]);
      indexes[end] = index;
      end += (wanted[doc >> 5] >>> doc) & 1;
    }
    return end;
  }

  /** -1 if the document is not in the list. */
  indexOf(doc: number): number {
    const { docs } = this;
    if (this.isDense) {
      const word = docs[doc >> 5];
      if ((word & (1 << doc)) === 0) return -1;
      return (this.ranks ??= this.countRanks())[doc >> 5] + countBits(word & ~(-1 << doc));
    }
    let low = 0;
    let high = docs.length - 1;
    if (doc < docs[0] || doc > docs[high]) return -1;
    if (docs[this.searchedIndex] <= doc) {
      low = this.searchedIndex;
      if (low + 8 < high && docs[low + 8] >= doc) high = low + 8;
    }
    while (low < high) {
      const middle = (low + high) >> 1;
      if (docs[middle] < doc) low = middle + 1;
      else high = middle;
    }
    this.searchedIndex = low;
    return docs[low] === doc ? low : -1;
  }

  /** Fills FIELD_COUNTS, and gives the mask of the fields. */
  readCounts(index: number): number {
    const { bytes, codesAt } = this;
    const code = bytes[codesAt + index];
    if ((code & HAS_FIELDS) === 0) {
      FIELD_COUNTS[BODY] = code & CODE_VALUE;
      return 1 << BODY;
    }
    let next = this.countsAt(index);
    let mask = 0;
    for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) mask |= ((byte = bytes[next++]) & 0x7f) << shift;
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      let count = 0;
      for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) count |= ((byte = bytes[next++]) & 0x7f) << shift;
      FIELD_COUNTS[lowestBit(rest)] = count;
    }
    return mask;
  }

  /** Where the field counts of a document that has them lie in `bytes`. */
  countsAt(index: number): number {
    const { bytes, codesAt } = this;
    let at = this.countsIndex;
    let offset = this.countsOffset;
    if (at > index || (index - at > NEAR && at >> BLOCK_BITS !== index >> BLOCK_BITS)) {
      at = (index >> BLOCK_BITS) << BLOCK_BITS;
      offset = this.blockStart(index >> BLOCK_BITS, 0);
    }
    for (; at < index; at++) offset += countBytesOf(bytes[codesAt + at]);
    this.countsIndex = index;
    this.countsOffset = offset;
    return codesAt + this.length + offset;
  }

  /** If so, its places are those of its stem. */
  sharesPlaces(index: number): boolean {
    return (this.bytes[this.codesAt + index] & SHARES_PLACES) !== 0;
  }

  /** In rising order, for a document that does not share them. */
  readPlaces(index: number, places: IntList): void {
    const mask = this.readCounts(index);
    let at = this.findPositions(index);
    const bytes = this.window;
    let head = 0;
    for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) head |= ((byte = bytes[at++]) & 0x7f) << shift;
    if ((head & 1) === 0) {
      places.values[0] = (lowestBit(mask) << POSITION_BITS) + (head >> 1);
      places.length = 1;
      return;
    }
    // No position takes less than a byte.
    places.reserve(head >> 1);
    const { values } = places;
    let length = 0;
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      const field = lowestBit(rest);
      let place = field << POSITION_BITS;
      for (const end = length + FIELD_COUNTS[field]; length < end;) {
        let byte = bytes[at++];
        place += byte & 0x7f;
        for (let shift = 7; byte > 0x7f; shift += 7) place += ((byte = bytes[at++]) & 0x7f) << shift;
        values[length++] = place;
      }
    }
    places.length = length;
  }

  /** Gives where the positions of a document lie in `window`. */
  private findPositions(index: number): number {
    const block = index >> BLOCK_BITS;
    let at = this.positionsIndex;
    let offset = this.positionsOffset;
    if (at > index || at >> BLOCK_BITS !== block) {
      at = block << BLOCK_BITS;
      offset = this.blockStart(block, 4);
    }
    if (offset < this.windowStart || offset >= this.windowEnd) this.readWindow(block);
    const { bytes, codesAt, window } = this;
    let start = offset - this.windowStart;
    for (; at < index; at++) {
      if (bytes[codesAt + at] & SHARES_PLACES) continue;
      let byte = window[start++];
      let head = byte & 0x7f;
      for (let shift = 7; byte > 0x7f; shift += 7) head |= ((byte = window[start++]) & 0x7f) << shift;
      start += (head >> 1) & -(head & 1);
    }
    this.positionsIndex = index;
    this.positionsOffset = start + this.windowStart;
    return start;
  }

  /** A window is a fixed run of blocks, so that different searches ask the cache for the same ranges. */
  private readWindow(block: number): void {
    const { offset, postingBytes, positionBytes } = this.entry;
    const blocks = skipCount(this.length) + 1;
    const inWindow = Math.ceil((blocks * POSITION_WINDOW) / positionBytes);
    const first = block - (block % inWindow);
    this.windowStart = this.blockStart(first, 4);
    this.windowEnd = first + inWindow < blocks ? this.blockStart(first + inWindow, 4) : positionBytes;
    this.window = this.source.read(offset + postingBytes + this.windowStart, this.windowEnd - this.windowStart);
  }

  private blockStart(block: number, inSkip: 0 | 4): number {
    if (block === 0) return 0;
    return fixedAt(this.bytes, this.entry.postingBytes - (skipCount(this.length) - block + 1) * SKIP_BYTES + inSkip);
  }

  private countRanks(): Int32Array {
    const { docs } = this;
    const ranks = this.arena.take(docs.length);
    for (let at = 0, rank = 0; at < docs.length; rank += countBits(docs[at++])) ranks[at] = rank;
    return ranks;
  }
}

/** Decodes the documents of a term that is not dense, and gives where they end. */
export function decodeDocs(bytes: Uint8Array, start: number, count: number, target: Int32Array): number {
  let at = start;
  for (let index = 0, doc = 0; index < count; index++) {
    let byte = bytes[at++];
    doc += byte & 0x7f;
    for (let shift = 7; byte > 0x7f; shift += 7) doc += ((byte = bytes[at++]) & 0x7f) << shift;
    target[index] = doc;
  }
  return at;
}
