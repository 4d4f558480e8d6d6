import { IntList } from '../../common/index.js';
import { areNearIdentical, SKETCH_BYTES } from '../building/sketch.js';
import { KeyTable } from '../format/KeyTable.js';
import type { Pacer } from '../updating/Pacer.js';
import type { DocumentSpace } from './DocumentSpace.js';

/** Among very many pages with one title, each is compared with only this many that sort near it. */
const MAX_COMPARISONS = 64;

/** For each page, a number from 1 up that it shares with the near-identical pages of its title, or 0. */
export async function foldGroups(space: DocumentSpace, pacer: Pacer): Promise<Uint32Array> {
  const titles = space.join(Uint32Array, (segment) => segment.readTitleHashes());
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
  let groups = 0;
  let leaders: number[] = [];
  for (const [step, at] of order.entries()) {
    if (leaders.length > 0 && titles[pages[leaders[0]]] !== titles[pages[at]]) leaders = [];
    const sketch = sketchOf(at);
    const leader = leaders.find((other) => areNearIdentical(sketch, sketchOf(other)));
    if (leader !== undefined) folds[pages[at]] = folds[pages[leader]] ||= ++groups;
    else if (leaders.push(at) > MAX_COMPARISONS) leaders.shift();
    if (step % 1024 === 0) await pacer.pause();
  }
  return folds;
}

function pagesWithSharedTitles({ isLive }: DocumentSpace, titles: Uint32Array): Uint32Array {
  // A typed array's own `filter` gathers its result on the heap.
  const sorted = titles.map((title, page) => title * isLive[page]).sort();
  const shared: number[] = [];
  for (let at = 1; at < sorted.length; at++) {
    if (sorted[at] !== 0 && sorted[at] === sorted[at - 1] && sorted[at] !== shared.at(-1)) shared.push(sorted[at]);
  }
  const table = new KeyTable(Float64Array.from(shared));
  const pages = new IntList();
  for (let page = 0; page < titles.length; page++)
    if (isLive[page] && table.indexOf(titles[page]) >= 0) pages.push(page);
  return new Uint32Array(pages.values.subarray(0, pages.length));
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
