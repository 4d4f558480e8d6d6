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
  for (const [at, passage] of passages.entries()) {
    let product = 0;
    for (let word = 0, start = rows[passage] * words; word < words; word++) {
      const signs = bits[start + word];
      for (let byte = 0; byte < 4; byte++) product += sums[((4 * word + byte) << 8) | ((signs >>> (8 * byte)) & 255)];
    }
    products[at] = product;
  }
  const least = products.slice().sort()[passages.length - count];
  let ties = count - products.filter((product) => product > least).length;
  return passages.filter((_, at) => products[at] > least || (products[at] === least && ties-- > 0));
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
