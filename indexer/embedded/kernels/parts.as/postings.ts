/** Gathers the parts of one term after another, as format/postingLayout.ts describes them. */
import { afterVarint, List, MAX_VARINT_BYTES, putVarint, varintAt } from './memory';

const BLOCK_DOCS: u32 = 32;
export const SKIP_BYTES: usize = 8;
const HAS_FIELDS: u32 = 0x80;
const SHARES_PLACES: u32 = 0x40;
const CODE_VALUE: u32 = 0x3f;
export const POSITION_BITS: u32 = 27;
const POSITION_MASK: u32 = (1 << POSITION_BITS) - 1;
/** A mask, and a count for each of at most sixteen fields. */
const MAX_COUNT_BYTES: usize = 17 * MAX_VARINT_BYTES;

export const docs = List.create();
export const codes = List.create();
export const counts = List.create();
export const positions = List.create();

export function isDense(docCount: u32, fileDocs: u32): bool {
  return docCount >= BLOCK_DOCS && docCount * 8 > fileDocs;
}

export function bitmapBytes(fileDocs: u32): usize {
  return ((fileDocs + 31) >> 5) * 4;
}

export function skipCount(docCount: u32): u32 {
  return (docCount - 1) / BLOCK_DOCS;
}

export function countBytesOf(code: u32): usize {
  return code & CODE_VALUE & -(code >> 7);
}

/** Gives where the positions of the document with this code end. */
export function skipPositions(at: usize, code: u32): usize {
  if (code & SHARES_PLACES) return at;
  const head = inline.always(varintAt(at));
  return afterVarint + ((head >> 1) & -(head & 1));
}

/** Adds a document from its places, which rise. */
export function addPosting(doc: u32, places: usize, end: usize, body: u32, sharesPlaces: bool): void {
  const count = u32(end - places) >> 2;
  const isPlain = count <= CODE_VALUE && fieldAt(places) === body;
  inline.always(docs.push(doc));
  const code = isPlain ? count : HAS_FIELDS | addCounts(places, end);
  inline.always(codes.push(u8(code | (sharesPlaces ? SHARES_PLACES : 0))));
  if (sharesPlaces) return;
  const start = inline.always(positions.reserve((count + 1) * MAX_VARINT_BYTES));
  if (count === 1) {
    positions.end = putShortVarint(start, (load<u32>(places) & POSITION_MASK) * 2);
    return;
  }
  // Their length mostly fits in one byte, which is kept free for it.
  let at = start + 1;
  for (let previous: u32 = 0; places < end; places += 4) {
    const place = load<u32>(places);
    // Each field counts its positions from 0.
    const step = select(place & POSITION_MASK, place - previous, (place ^ previous) > POSITION_MASK);
    at = inline.always(putShortVarint(at, step));
    previous = place;
  }
  const bytes = at - start - 1;
  const head = u32(bytes) * 2 + 1;
  if (head > 0x7f) memory.copy(start + (38 - clz(head)) / 7, start + 1, bytes);
  positions.end = putVarint(start, head) + bytes;
}

/** Takes no branch between one byte and two, which would often be mispredicted. */
function putShortVarint(at: usize, value: u32): usize {
  if (value >= 1 << 14) return putVarint(at, value);
  const isLong = u32(value > 0x7f);
  store<u16>(at, (value & 0x7f) | (isLong << 7) | ((value >> 7) << 8));
  return at + 1 + isLong;
}

function fieldAt(place: usize): u32 {
  return load<u32>(place) >> POSITION_BITS;
}

/** Gives their length. */
function addCounts(places: usize, end: usize): u32 {
  let mask: u32 = 0;
  for (let at = places; at < end; at += 4) mask |= 1 << fieldAt(at);
  const start = counts.reserve(MAX_COUNT_BYTES);
  let written = putVarint(start, mask);
  for (let at = places; at < end;) {
    const first = at;
    while (at < end && fieldAt(at) === fieldAt(first)) at += 4;
    written = putVarint(written, u32(at - first) >> 2);
  }
  counts.end = written;
  return u32(written - start);
}

/** Writes the term, and gives the length of its postings. The lists are then empty. */
export function flushPostings(target: List, fileDocs: u32): usize {
  const start = target.bytes;
  const docCount = u32(codes.bytes);
  if (isDense(docCount, fileDocs)) writeBitmap(target, fileDocs);
  else writeGaps(target);
  target.append(codes.start, codes.bytes);
  target.append(counts.start, counts.bytes);
  if (docCount > BLOCK_DOCS) writeSkips(target);
  const postingBytes = target.bytes - start;
  target.append(positions.start, positions.bytes);
  docs.clear();
  codes.clear();
  counts.clear();
  positions.clear();
  return postingBytes;
}

function writeGaps(target: List): void {
  let end = target.reserve(codes.bytes * MAX_VARINT_BYTES);
  for (let at = docs.start, previous: u32 = 0; at < docs.end; at += 4) {
    end = inline.always(putShortVarint(end, load<u32>(at) - previous));
    previous = load<u32>(at);
  }
  target.end = end;
}

function writeBitmap(target: List, fileDocs: u32): void {
  const bytes = bitmapBytes(fileDocs);
  const start = target.reserve(bytes);
  memory.fill(start, 0, bytes);
  for (let at = docs.start; at < docs.end; at += 4) {
    const doc = load<u32>(at);
    store<u8>(start + (doc >> 3), u32(load<u8>(start + (doc >> 3))) | (1 << (doc & 7)));
  }
  target.end += bytes;
}

function writeSkips(target: List): void {
  let position = positions.start;
  let countBytes: usize = 0;
  for (let at = codes.start; at + BLOCK_DOCS < codes.end;) {
    for (const end = at + BLOCK_DOCS; at < end; at++) {
      countBytes += countBytesOf(load<u8>(at));
      position = inline.always(skipPositions(position, load<u8>(at)));
    }
    target.push(u32(countBytes));
    target.push(u32(position - positions.start));
  }
}
