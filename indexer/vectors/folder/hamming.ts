/**
 * The passages whose sign bits differ least from the query's, about `count` of them and no fewer, in no order.
 * `rows` gives each passage's row in `bits`, and `ranges` the first and the end of each run of passages to look at.
 */
export function nearestBySign(
  query: Int32Array,
  bits: Int32Array,
  rows: Uint32Array,
  ranges: readonly (readonly [number, number])[],
  count: number,
): number[] {
  const words = query.length;
  const byDistance = Array.from({ length: 32 * words + 1 }, (): number[] => []);
  let [cutoff, kept] = [32 * words, 0];
  for (const [first, end] of ranges) {
    for (let passage = first; passage < end; passage++) {
      const distance = hammingDistance(query, bits, rows[passage] * words);
      if (distance > cutoff || (distance === cutoff && kept >= count)) continue;
      byDistance[distance].push(passage);
      for (kept++; kept - byDistance[cutoff].length >= count; cutoff--) kept -= byDistance[cutoff].length;
    }
  }
  return byDistance.slice(0, cutoff + 1).flat();
}

/** Three words at a time share the later steps of counting their bits. */
function hammingDistance(query: Int32Array, bits: Int32Array, start: number): number {
  let total = 0;
  let at = 0;
  for (; at + 3 <= query.length; at += 3) {
    const third = query[at + 2] ^ bits[start + at + 2];
    let a = query[at] ^ bits[start + at];
    let b = query[at + 1] ^ bits[start + at + 1];
    a = (a - ((a >>> 1) & 0x55555555) + (third & 0x55555555)) | 0;
    b = (b - ((b >>> 1) & 0x55555555) + ((third >>> 1) & 0x55555555)) | 0;
    const nibbles = ((a & 0x33333333) + ((a >>> 2) & 0x33333333) + (b & 0x33333333) + ((b >>> 2) & 0x33333333)) | 0;
    const byteSums = ((nibbles & 0x0f0f0f0f) + ((nibbles >>> 4) & 0x0f0f0f0f)) | 0;
    total += Math.imul(byteSums, 0x01010101) >>> 24;
  }
  for (; at < query.length; at++) for (let word = query[at] ^ bits[start + at]; word !== 0; word &= word - 1) total++;
  return total;
}
