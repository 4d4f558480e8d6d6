/** A sketch is a MinHash of the word pairs of a text, with one byte kept for each bin. A byte of 0 marks an empty bin. */
export const SKETCH_BYTES = 32;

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
