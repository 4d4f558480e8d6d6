/** Reads the postings and positions of one term, as indexer/embedded/format/postingLayout.ts describes them. */
import { bitmapBytes, countRanks, hasBit, setBit, unite } from './bitmaps';
import { readFile } from './host';
import { allocate, allocateZeros, isCacheFull, lasting } from './memory';
import { SPARE_SUMS, sumGaps, Varint } from './varints';

export const HAS_FIELDS = 0x80;
export const SHARES_PLACES = 0x40;
export const CODE_VALUE = 0x3f;
export const POSITION_BITS = 27;
const BLOCK_BITS = 5;
const SKIP_BYTES = 8;
const NEAR = 16;

/** A term of up to this size is read whole, with its positions. */
const SMALL_TERM_BYTES = 1 << 13;
/** Other positions are read about this much at a time, when they are first needed. */
const WINDOW_BYTES = 1 << 14;

/** The places of a word in one document, in rising order. */
@unmanaged
export class Places {
  length: i32;
  values: usize;
  room: i32;

  @inline get(index: i32): i32 {
    return load<i32>(this.values + (index << 2));
  }

  /** What it held is lost. */
  @inline reserve(count: i32): void {
    if (count > this.room) this.values = lasting.take((this.room = count * 2 + 64) << 2);
  }
}

/** The documents of one term, each known by its index in the list. */
@unmanaged
export class PostingList {
  length: i32;
  /** A bitmap if there are `ranks`, and otherwise the documents in order. */
  docs: usize;
  ranks: usize;
  searchedIndex: i32;
  codes: usize;
  /** Where the skip of the first block would lie, which has none. */
  skips: usize;
  /** The address of each window of positions, or 0 until it is read. It has 2^windowBits blocks. */
  windows: usize;
  windowBits: i32;
  /** With the cache full, one window at a time lies here. */
  spare: usize;
  spareBytes: i32;
  spareWindow: i32;
  /** The document whose positions were last found, and where. Going forwards from there is the quickest. */
  placedIndex: i32;
  placedAt: usize;
  /** The term set of its stem, once that has been needed. */
  stem: usize;
  /** The weighted count in each document, as floats, once `weighedBy` has been asked for them often enough. */
  frequencies: usize;
  weighedBy: usize;
  weighings: i32;
  file: i32;
  positionBytes: i32;
  positionsOffset: f64;

  @inline codeOf(index: i32): i32 {
    return <i32>load<u8>(this.codes + index);
  }

  addTo(target: usize, bytes: usize): void {
    if (this.ranks) return unite(target, this.docs, bytes);
    for (let at = this.docs, end = at + (this.length << 2); at < end; at += 4) setBit(target, load<i32>(at));
  }

  /** -1 if the document is not in the list. */
  @inline indexOf(doc: i32): i32 {
    if (this.ranks) {
      const word = load<u64>(this.docs + ((doc >> 6) << 3));
      const bit = (<u64>1) << doc;
      return word & bit ? load<i32>(this.ranks + ((doc >> 6) << 2)) + <i32>popcnt(word & (bit - 1)) : -1;
    }
    // Documents are mostly asked for in order, and the next is then among a few after the last.
    const near = this.docs + (this.searchedIndex << 2);
    const isNear =
      this.searchedIndex + NEAR < this.length && load<i32>(near) <= doc && doc < load<i32>(near, NEAR << 2);
    let low = isNear ? near : this.docs;
    for (let count = isNear ? NEAR : this.length; count > 1; count -= count >> 1) {
      const middle = low + ((count >> 1) << 2);
      low = select<usize>(middle, low, load<i32>(middle) <= doc);
    }
    this.searchedIndex = <i32>((low - this.docs) >> 2);
    return load<i32>(low) === doc ? this.searchedIndex : -1;
  }

  /** Where the field counts of a document that has them lie. The lengths of those before it in its block are summed. */
  @inline countsAt(index: i32): usize {
    const block = index >> BLOCK_BITS;
    const codes = this.codes + (block << BLOCK_BITS);
    const before = i8x16.splat(<i8>(index & 31));
    const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const low = v128.and(countLengths(v128.load(codes)), i8x16.lt_s(lanes, before));
    const high = v128.and(countLengths(v128.load(codes, 16)), i8x16.lt_s(i8x16.add(lanes, i8x16.splat(16)), before));
    const pairs = i16x8.extadd_pairwise_i8x16_u(i8x16.add(low, high));
    const sum = ((i64x2.extract_lane(pairs, 0) + i64x2.extract_lane(pairs, 1)) * 0x0001000100010001) >>> 48;
    return this.codes + this.length + this.blockStart(block, 0) + <usize>sum;
  }

  /** The mask of the fields in which a document has the term. */
  fieldsOf(index: i32, body: i32): i32 {
    return this.codeOf(index) & HAS_FIELDS ? Varint.read(this.countsAt(index)) : 1 << body;
  }

  /** For a document that does not share them. */
  readPlaces(index: i32, body: i32, places: Places): void {
    const head = Varint.read(this.findPositions(index));
    let at = Varint.end;
    const code = this.codeOf(index);
    // No position takes less than a byte.
    places.reserve(((head >> 1) & -(head & 1)) + SPARE_SUMS);
    let target = places.values;
    let mask = 1 << body;
    let counts: usize = 0;
    if (code & HAS_FIELDS) {
      mask = Varint.read(this.countsAt(index));
      counts = Varint.end;
    }
    if ((head & 1) === 0) {
      store<i32>(target, (ctz(mask) << POSITION_BITS) + (head >> 1));
      places.length = 1;
      return;
    }
    for (; mask; mask &= mask - 1) {
      let count = code & CODE_VALUE;
      if (counts) {
        count = Varint.read(counts);
        counts = Varint.end;
      }
      at = sumGaps(at, count, ctz(mask) << POSITION_BITS, target);
      target += count << 2;
    }
    places.length = <i32>((target - places.values) >> 2);
  }

  @inline findPositions(index: i32): usize {
    const block = index >> BLOCK_BITS;
    let passed = this.placedIndex;
    let at = this.placedAt;
    if (passed > index || passed >> BLOCK_BITS !== block) {
      const window = block >> this.windowBits;
      const start = load<u32>(this.windows + (window << 2)) || this.readWindow(window);
      at = start + this.blockStart(block, 4) - this.blockStart(window << this.windowBits, 4);
      passed = block << BLOCK_BITS;
    }
    for (; passed < index; passed++) {
      // Each step waits for the one before, so the usual heads are told by their first byte alone.
      const first = <i32>load<u8>(at);
      let step = 1 + (first >> 7) + ((first >> 1) & -(first & 1));
      if ((first >> 7) & (first | ((<i32>load<u8>(at, 1)) >> 7))) {
        const head = Varint.read(at);
        step = <i32>(Varint.end - at) + ((head >> 1) & -(head & 1));
      }
      at += step & (((this.codeOf(passed) & SHARES_PLACES) >> 6) - 1);
    }
    this.placedIndex = index;
    return (this.placedAt = at);
  }

  readWindow(window: i32): u32 {
    const next = (window + 1) << this.windowBits;
    const start = this.blockStart(window << this.windowBits, 4);
    const end = next < blockCount(this.length) ? this.blockStart(next, 4) : this.positionBytes;
    const bytes = isCacheFull() ? this.takeSpare(window, end - start) : allocate(end - start);
    if (end > start) readFile(this.file, this.positionsOffset + start, end - start, bytes);
    store<u32>(this.windows + (window << 2), bytes);
    return <u32>bytes;
  }

  takeSpare(window: i32, bytes: i32): usize {
    if (this.spare) store<u32>(this.windows + (this.spareWindow << 2), 0);
    if (bytes >= this.spareBytes) this.spare = allocate((this.spareBytes = bytes + (bytes >> 1) + 1));
    this.spareWindow = window;
    // If the read fails, nothing may point into what it has overwritten.
    this.placedIndex = -1;
    return this.spare;
  }

  @inline blockStart(block: i32, inSkip: i32): i32 {
    return block ? load<i32>(this.skips + block * SKIP_BYTES + inSkip) : 0;
  }
}

function countLengths(codes: v128): v128 {
  return v128.and(v128.and(codes, i8x16.splat(<i8>CODE_VALUE)), i8x16.lt_s(codes, i8x16.splat(0)));
}

function blockCount(docs: i32): i32 {
  return ((docs - 1) >> BLOCK_BITS) + 1;
}

/** `storedBitmapBytes` is 0 unless the file has the term as a bitmap. */
export function openList(
  file: i32,
  fileDocs: i32,
  offset: f64,
  length: i32,
  postingBytes: i32,
  positionBytes: i32,
  storedBitmapBytes: i32,
): PostingList {
  const list = changetype<PostingList>(allocateZeros(offsetof<PostingList>()));
  const isSmall = postingBytes + positionBytes <= SMALL_TERM_BYTES;
  const blocks = blockCount(length);
  list.length = length;
  list.placedIndex = -1;
  list.file = file;
  list.positionBytes = positionBytes;
  list.positionsOffset = offset + postingBytes;
  const inWindow = isSmall ? blocks * 2 : <i32>min((<i64>blocks * WINDOW_BYTES) / (positionBytes + 1), <i64>blocks * 2);
  list.windowBits = 31 - clz(inWindow | 1);
  list.windows = allocateZeros(((blocks >> list.windowBits) + 1) << 2);

  const readBytes = postingBytes + (isSmall ? positionBytes : 0);
  const bytes = allocate(readBytes);
  readFile(file, offset, readBytes, bytes);
  if (isSmall) store<u32>(list.windows, bytes + postingBytes);
  list.skips = bytes + postingBytes - blocks * SKIP_BYTES;
  if (storedBitmapBytes) readBitmap(list, bytes, fileDocs, storedBitmapBytes);
  else readDocs(list, bytes);
  return list;
}

function readDocs(list: PostingList, at: usize): void {
  list.docs = allocate((list.length + SPARE_SUMS) << 2);
  list.codes = sumGaps(at, list.length, 0, list.docs);
}

function readBitmap(list: PostingList, at: usize, fileDocs: i32, storedBytes: i32): void {
  const bytes = bitmapBytes(fileDocs);
  const bitmap = (list.docs = allocateZeros(bytes));
  memory.copy(bitmap, at, storedBytes);
  list.codes = at + storedBytes;
  countRanks(bitmap, bytes, (list.ranks = allocate(bytes >> 1)));
}

export function countAmong(list: PostingList, bitmap: usize, bytes: usize): i32 {
  let count = 0;
  if (list.ranks)
    for (let at: usize = 0; at < bytes; at += 8)
      count += <i32>popcnt(load<u64>(list.docs + at) & load<u64>(bitmap + at));
  else
    for (let index = 0; index < list.length; index++) count += <i32>hasBit(bitmap, load<i32>(list.docs + (index << 2)));
  return count;
}
