import { IntList } from '../../common/index.js';
import { areNearIdentical, SKETCH_BYTES } from './sketch.js';
import { KeyTable } from '../support/KeyTable.js';
import type { Pacer } from '../support/Pacer.js';
import type { PageSet } from './PageSet.js';

/** Among very many pages with one title, each is compared with only this many that sort near it. */
const MAX_COMPARISONS = 64;

/** For each page, a number from 1 up that it shares with the near-identical pages of its title, or 0. */
export async function findDuplicateGroups(pageSet: PageSet, pacer: Pacer): Promise<Uint32Array> {
  const { keys, titleHashes: titles } = pageSet;
  const pages = pagesWithSharedTitles(pageSet);
  const sketches = await pageSet.readSketches(pages);
  const sketchOf = (at: number): Uint8Array => sketches.subarray(at * SKETCH_BYTES, (at + 1) * SKETCH_BYTES);
  // The order depends on nothing but the pages, so every layout of segments gives the same groupCount.
  const order = Uint32Array.from(pages.keys()).sort(
    (a, b) => titles[pages[a]] - titles[pages[b]] || compareSketches(sketches, a, b) || keys[pages[a]] - keys[pages[b]],
  );
  const groups = new Uint32Array(titles.length);
  let groupCount = 0;
  let leaders: number[] = [];
  for (const [step, at] of order.entries()) {
    if (leaders.length > 0 && titles[pages[leaders[0]]] !== titles[pages[at]]) leaders = [];
    const sketch = sketchOf(at);
    const leader = leaders.find((other) => areNearIdentical(sketch, sketchOf(other)));
    if (leader !== undefined) groups[pages[at]] = groups[pages[leader]] ||= ++groupCount;
    else if (leaders.push(at) > MAX_COMPARISONS) leaders.shift();
    if (step % 1024 === 0) await pacer.pause();
  }
  return groups;
}

function pagesWithSharedTitles({ isLive, titleHashes: titles }: PageSet): Uint32Array {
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

function compareSketches(sketches: Uint8Array, a: number, b: number): number {
  for (let bin = 0; bin < SKETCH_BYTES; bin++) {
    const difference = sketches[a * SKETCH_BYTES + bin] - sketches[b * SKETCH_BYTES + bin];
    if (difference !== 0) return difference;
  }
  return 0;
}
