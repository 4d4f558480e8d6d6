/** Sets of documents, with a bit for each. Their length in bytes is a multiple of 16. */
import { lasting, passing } from './memory';

export const SPARE_DOCS = 4;

export function bitmapBytes(docs: i32): usize {
  return ((docs + 127) >> 7) << 4;
}

export function hasBit(bitmap: usize, doc: i32): bool {
  return (load<u32>(bitmap + ((doc >> 5) << 2)) & (1 << doc)) !== 0;
}

export function setBit(bitmap: usize, doc: i32): void {
  const at = bitmap + ((doc >> 5) << 2);
  store<u32>(at, load<u32>(at) | (1 << doc));
}

export function clearBit(bitmap: usize, doc: i32): void {
  const at = bitmap + ((doc >> 5) << 2);
  store<u32>(at, load<u32>(at) & ~(1 << doc));
}

/** Clears the bits from this document on. */
export function clearFrom(bitmap: usize, bytes: usize, doc: i32): void {
  const at = <usize>(doc >> 3);
  if (at >= bytes) return;
  store<u8>(bitmap + at, (<i32>load<u8>(bitmap + at)) & ~(0xff << (doc & 7)));
  memory.fill(bitmap + at + 1, 0, bytes - at - 1);
}

export function emptyBitmap(bytes: usize): usize {
  const bitmap = lasting.take(bytes);
  for (let at: usize = 0; at < bytes; at += 16) v128.store(bitmap + at, i64x2.splat(0));
  return bitmap;
}

export function copyBitmap(other: usize, bytes: usize): usize {
  const bitmap = lasting.take(bytes);
  for (let at: usize = 0; at < bytes; at += 16) v128.store(bitmap + at, v128.load(other + at));
  return bitmap;
}

export function unite(target: usize, other: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(target + at, v128.or(v128.load(target + at), v128.load(other + at)));
}

/** Adds the documents that are in both of two others. */
export function uniteCommon(target: usize, first: usize, second: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(target + at, v128.or(v128.load(target + at), v128.and(v128.load(first + at), v128.load(second + at))));
}

/** False if nothing is left. */
export function intersect(target: usize, other: usize, bytes: usize): bool {
  let any = i64x2.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const left = v128.and(v128.load(target + at), v128.load(other + at));
    v128.store(target + at, left);
    any = v128.or(any, left);
  }
  return v128.any_true(any);
}

export function subtract(target: usize, other: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(target + at, v128.andnot(v128.load(target + at), v128.load(other + at)));
}

export function sizeOf(bitmap: usize, bytes: usize): i32 {
  let size: u64 = 0;
  for (let at: usize = 0; at < bytes; at += 8) size += popcnt(load<u64>(bitmap + at));
  return <i32>size;
}

/** Writes how many documents come before each 64 of a bitmap, and gives the count of all. */
export function countRanks(bitmap: usize, bytes: usize, ranks: usize): i32 {
  let rank = 0;
  for (let at: usize = 0; at < bytes; at += 8) {
    store<i32>(ranks + (at >> 1), rank);
    rank += <i32>popcnt(load<u64>(bitmap + at));
  }
  return rank;
}

/** How many documents come before this one. */
export function rankOf(bitmap: usize, ranks: usize, doc: i32): i32 {
  const before = load<u64>(bitmap + ((doc >> 6) << 3)) & (((<u64>1) << doc) - 1);
  return load<i32>(ranks + ((doc >> 6) << 2)) + <i32>popcnt(before);
}

/** The `count` documents in rising order. They last for the step. */
export function listDocs(bitmap: usize, bytes: usize, count: i32): usize {
  const docs = passing.take((count + SPARE_DOCS) << 2);
  listCommon(bitmap, bitmap, bytes, docs);
  return docs;
}

/** Writes the documents that are in both bitmaps, and gives where they end. It needs room for SPARE_DOCS more. */
export function listCommon(bitmap: usize, other: usize, bytes: usize, end: usize): usize {
  for (let at: usize = 0; at < bytes; at += 8) {
    const first = <i32>(at << 3);
    let rest = load<u64>(bitmap + at) & load<u64>(other + at);
    const next = end + ((<usize>popcnt(rest)) << 2);
    // Four at a time, wanted or not, since the end of a loop for each would mostly be mispredicted.
    do {
      store<i32>(end, first + <i32>ctz(rest));
      store<i32>(end, first + <i32>ctz((rest &= rest - 1)), 4);
      store<i32>(end, first + <i32>ctz((rest &= rest - 1)), 8);
      store<i32>(end, first + <i32>ctz((rest &= rest - 1)), 12);
      rest &= rest - 1;
      end += 16;
    } while (rest);
    end = next;
  }
  return end;
}
