/**
 * Lucene keeps a whole number with each term of a document, which is meant to be its count. Here it is a code for the
 * term's BM25F frequency: the exponent and the first eight bits of the fraction of a 32-bit float.
 */
const DROPPED_BITS = 15;
/** Lucene adds up the codes of a document in 31 bits, so they start at 2^-14 and not at the least float. */
const OFFSET = (127 - 14) << 8;

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

/** It is rounded to four digits and then cut short, as in the earlier formats, so that old and new documents rank alike. */
export function frequencyCode(frequency: number): number {
  let scale = 1;
  while (frequency * scale < 1000 && scale < 1e9) scale *= 10;
  float[0] = Math.round(frequency * scale) / scale;
  return Math.max((bits[0] >>> DROPPED_BITS) - OFFSET, 1);
}

/** With it, a `term` query scores a page by the frequency that the code stands for. */
export const FREQUENCY_SIMILARITY = {
  type: 'scripted',
  script: { source: `return query.boost * Float.intBitsToFloat(((int) doc.freq + ${OFFSET}) << ${DROPPED_BITS});` },
};
