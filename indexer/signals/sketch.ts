import { mixBits } from '../../common/index.js';

export const SKETCH_BYTES = 32;

/** A MinHash of the word pairs of a text, with one permutation and one byte kept for each bin. */
export class Sketch {
  private readonly least = new Int32Array(SKETCH_BYTES);
  private previous = 0;

  add(wordHash: number): void {
    const hash = mixBits((Math.imul(this.previous, 31) + wordHash) | 0) | 0;
    this.previous = wordHash;
    const bin = hash & (SKETCH_BYTES - 1);
    const value = (hash >>> 5) + 1;
    if (this.least[bin] === 0 || value < this.least[bin]) this.least[bin] = value;
  }

  /** The sketch is empty again afterwards. A byte of 0 marks an empty bin. */
  take(): Uint8Array {
    const bytes = new Uint8Array(SKETCH_BYTES);
    for (let bin = 0; bin < SKETCH_BYTES; bin++) bytes[bin] = this.least[bin] === 0 ? 0 : 1 + (this.least[bin] % 255);
    this.least.fill(0);
    this.previous = 0;
    return bytes;
  }
}

/** About the share of their word pairs that two texts have in common. */
export function likeness(first: Uint8Array, second: Uint8Array): number {
  let used = 0;
  let equal = 0;
  for (let bin = 0; bin < SKETCH_BYTES; bin++) {
    if (first[bin] === 0 && second[bin] === 0) continue;
    used++;
    if (first[bin] === second[bin]) equal++;
  }
  return used === 0 ? 1 : equal / used;
}
