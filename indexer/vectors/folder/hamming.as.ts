/**
 * Compares the `rowBytes` bytes at `query` with some rows of the table at `table`, whose `count` numbers lie at `rows`.
 * For each that differs in at most `cutoff` bits, writes its place among them and its distance at `matches`, as 32-bit
 * numbers. Gives how many there are.
 */
export function scan(
  query: usize,
  table: usize,
  rowBytes: usize,
  rows: usize,
  count: u32,
  cutoff: u32,
  matches: usize,
): u32 {
  let found: u32 = 0;
  for (let at: u32 = 0; at < count; at++) {
    const distance = hammingDistance(query, table + load<u32>(rows + 4 * at) * rowBytes, rowBytes);
    if (distance > cutoff) continue;
    store<u32>(matches + 8 * found, at);
    store<u32>(matches + 8 * found, distance, 4);
    found++;
  }
  return found;
}

/** `length` is a multiple of four bytes. */
function hammingDistance(a: usize, b: usize, length: usize): u32 {
  let sums = i16x8.splat(0);
  let at: usize = 0;
  // Three vectors, which are all of a common model's signs, share the widening of their counts.
  for (; at + 48 <= length; at += 48) {
    const first = i8x16.popcnt(v128.xor(v128.load(a + at), v128.load(b + at)));
    const second = i8x16.popcnt(v128.xor(v128.load(a + at, 16), v128.load(b + at, 16)));
    const third = i8x16.popcnt(v128.xor(v128.load(a + at, 32), v128.load(b + at, 32)));
    sums = i16x8.add(sums, i16x8.extadd_pairwise_i8x16_u(i8x16.add(i8x16.add(first, second), third)));
  }
  // No lane can carry into the next, so the top lane of the product is the sum of all four.
  let total = u32(((u64(i64x2.extract_lane(sums, 0)) + u64(i64x2.extract_lane(sums, 1))) * 0x0001000100010001) >> 48);
  for (; at + 8 <= length; at += 8) total += u32(popcnt(load<u64>(a + at) ^ load<u64>(b + at)));
  return at < length ? total + popcnt(load<u32>(a + at) ^ load<u32>(b + at)) : total;
}
