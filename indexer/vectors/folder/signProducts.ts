/**
 * Of `passages`, the `count` whose signs agree best with the query's own numbers, in their order. That tells more than
 * the query's signs do, and needs no read of a vector.
 */
export function bestBySignProduct(
  query: Float32Array,
  bits: Int32Array,
  rows: Uint32Array,
  passages: number[],
  count: number,
): number[] {
  if (passages.length <= count) return passages;
  const words = query.length >> 5;
  const sums = sumsByByte(query);
  const products = new Float32Array(passages.length);
  const gathered = gatherSigns(bits, rows, passages, words);
  for (let at = 0; at < passages.length; at++) {
    let product = 0;
    for (let word = 0, start = at * words; word < words; word++) {
      const signs = gathered[start + word];
      for (let byte = 0; byte < 4; byte++) product += sums[((4 * word + byte) << 8) | ((signs >>> (8 * byte)) & 255)];
    }
    products[at] = product;
  }
  const least = products.slice().sort()[passages.length - count];
  let ties = count - products.filter((product) => product > least).length;
  return passages.filter((_, at) => products[at] > least || (products[at] === least && ties-- > 0));
}

/** The rows lie far apart. In loops this short, the processor waits for several cache misses at once. */
function gatherSigns(bits: Int32Array, rows: Uint32Array, passages: number[], words: number): Int32Array {
  const starts = new Uint32Array(passages.length);
  for (let at = 0; at < starts.length; at++) starts[at] = rows[passages[at]] * words;
  const gathered = new Int32Array(words * starts.length);
  for (let at = 0; at < starts.length; at++)
    for (let word = 0; word < words; word++) gathered[at * words + word] = bits[starts[at] + word];
  return gathered;
}

/** For each byte of the signs and each of its values, the sum of the query's numbers whose bits are set. */
function sumsByByte(query: Float32Array): Float32Array {
  const sums = new Float32Array(32 * query.length);
  for (let at = 0; at < sums.length; at++) {
    const lowest = at & -at & 255;
    if (lowest !== 0) sums[at] = sums[at ^ lowest] + query[8 * (at >> 8) + 31 - Math.clz32(lowest)];
  }
  return sums;
}
