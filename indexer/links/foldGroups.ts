import { areNearIdentical, SKETCH_BYTES } from '../building/sketch.js';
import type { Pacer } from '../updating/Pacer.js';
import type { DocumentSpace } from './DocumentSpace.js';

/** Among very many pages with one title, each is compared with only this many that sort near it. */
const MAX_COMPARISONS = 64;

/** For each page, a number that it shares with the near-identical pages of its title, or 0. */
export async function foldGroups(space: DocumentSpace, pacer: Pacer): Promise<Uint32Array> {
  const titles = space.join(Uint32Array, (segment) => segment.titleHashes);
  const pages = pagesWithSharedTitles(space, titles);
  const sketches = readSketches(space, pages);
  const sketchOf = (at: number): Uint8Array => sketches.subarray(at * SKETCH_BYTES, (at + 1) * SKETCH_BYTES);
  // The order depends on nothing but the pages, so every layout of segments gives the same groups.
  const order = Uint32Array.from(pages.keys()).sort(
    (a, b) =>
      titles[pages[a]] - titles[pages[b]] ||
      compareSketches(sketches, a, b) ||
      space.keys[pages[a]] - space.keys[pages[b]],
  );
  const folds = new Uint32Array(space.size);
  let leaders: number[] = [];
  for (const [step, at] of order.entries()) {
    if (leaders.length > 0 && titles[pages[leaders[0]]] !== titles[pages[at]]) leaders = [];
    const sketch = sketchOf(at);
    const leader = leaders.find((other) => areNearIdentical(sketch, sketchOf(other)));
    if (leader !== undefined) folds[pages[at]] = folds[pages[leader]] = pages[leader] + 1;
    else if (leaders.push(at) > MAX_COMPARISONS) leaders.shift();
    if (step % 1024 === 0) await pacer.pause();
  }
  return folds;
}

function pagesWithSharedTitles({ isLive }: DocumentSpace, titles: Uint32Array): Uint32Array {
  const sorted = titles.filter((title, page) => title !== 0 && isLive[page] === 1).sort();
  const shared = new Set(sorted.filter((title, at) => title === sorted[at + 1]));
  return Uint32Array.from(titles.keys()).filter((page) => isLive[page] === 1 && shared.has(titles[page]));
}

/** `pages` is in rising order. */
function readSketches(space: DocumentSpace, pages: Uint32Array): Uint8Array {
  const sketches = new Uint8Array(pages.length * SKETCH_BYTES);
  let at = 0;
  space.segments.forEach((segment, number) => {
    const base = space.bases[number];
    let own: Uint8Array | undefined;
    for (; at < pages.length && pages[at] < base + segment.size; at++) {
      own ??= segment.readSketches();
      const start = (pages[at] - base) * SKETCH_BYTES;
      sketches.set(own.subarray(start, start + SKETCH_BYTES), at * SKETCH_BYTES);
    }
  });
  return sketches;
}

function compareSketches(sketches: Uint8Array, a: number, b: number): number {
  for (let bin = 0; bin < SKETCH_BYTES; bin++) {
    const difference = sketches[a * SKETCH_BYTES + bin] - sketches[b * SKETCH_BYTES + bin];
    if (difference !== 0) return difference;
  }
  return 0;
}
