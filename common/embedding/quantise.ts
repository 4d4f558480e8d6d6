/** A byte for each number, scaled so that the largest is 127. A cosine does not depend on the scale. */
export function quantise(vector: Float32Array): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return Int8Array.from(vector, (value) => Math.round((value * 127) / largest));
}

/** A bit for each number, set if it is positive. */
export function signBits(vector: Float32Array | Int8Array): Int32Array {
  const bits = new Int32Array(vector.length >> 5);
  for (let at = 0; at < vector.length; at++) if (vector[at] > 0) bits[at >> 5] |= 1 << at;
  return bits;
}

/** `query` has a length of 1. */
export function cosine(query: Float32Array, vector: Int8Array): number {
  let [product, squares] = [0, 0];
  for (let at = 0; at < query.length; at++) {
    product += query[at] * vector[at];
    squares += vector[at] * vector[at];
  }
  return product / (Math.sqrt(squares) || 1);
}
