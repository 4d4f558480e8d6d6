/** Sets of documents, with a bit for each and 32 to a number. */
export type Bitmap = Int32Array;

export const hasBit = (bits: Bitmap, doc: number): boolean => (bits[doc >> 5] & (1 << doc)) !== 0;

export const lowestBit = (word: number): number => 31 - Math.clz32(word & -word);

export function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function sizeOf(bits: Bitmap): number {
  let size = 0;
  for (let at = 0; at < bits.length; at++) size += countBits(bits[at]);
  return size;
}

export function unite(target: Bitmap, other: Bitmap): void {
  for (let at = 0; at < target.length; at++) target[at] |= other[at];
}

/** False if nothing is left. */
export function intersect(target: Bitmap, other: Bitmap): boolean {
  let any = 0;
  for (let at = 0; at < target.length; at++) any |= target[at] &= other[at];
  return any !== 0;
}

/** Writes the documents to `target` in rising order, and gives their count. */
export function listDocs(bits: Bitmap, target: Int32Array): number {
  let count = 0;
  for (let at = 0; at < bits.length; at++) {
    for (let rest = bits[at]; rest !== 0; rest &= rest - 1) target[count++] = (at << 5) + lowestBit(rest);
  }
  return count;
}
