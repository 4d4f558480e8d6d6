import { IntList } from '../../../common/index.js';
import { KeyTable } from '../../support/KeyTable.js';
import { likeness, SKETCH_BYTES } from '../sketch.js';
import type { PageTraits } from './PageTraits.js';
import { type KeyRun, SparseKeys } from './SparseKeys.js';

/** Sets of pages that are one page to a searcher, and the means to compare their texts. */
export class Kinship {
  private readonly parents: Uint32Array;
  /** For each page, where its sketch lies. */
  private readonly places: Uint32Array;
  private sketches: Uint8Array = new Uint8Array(0);

  constructor(readonly traits: PageTraits) {
    const { size } = traits.pages;
    this.parents = new Uint32Array(size).map((_, page) => page);
    this.places = new Uint32Array(size);
  }

  /** Only the texts of these pages can be compared. */
  async readSketches(isWanted: Uint8Array): Promise<void> {
    const pages = pagesWhere(isWanted.length, (page) => isWanted[page] === 1);
    pages.forEach((page, at) => (this.places[page] = at * SKETCH_BYTES));
    this.sketches = await this.traits.pages.readSketches(pages);
  }

  sketchOf(page: number): Uint8Array {
    return this.sketches.subarray(this.places[page], this.places[page] + SKETCH_BYTES);
  }

  likeness(first: number, second: number): number {
    return likeness(this.sketchOf(first), this.sketchOf(second));
  }

  join(first: number, second: number): void {
    this.parents[this.rootOf(first)] = this.rootOf(second);
  }

  /** A private page must not tie two public ones together by its address. */
  areInSameView(first: number, second: number): boolean {
    const { isPrivate } = this.traits.pages;
    return isPrivate[first] === isPrivate[second];
  }

  /** For each page, a number from 1 up that it shares with its set, or 0 if it is alone. */
  groups(): Uint32Array {
    const groups = new Uint32Array(this.parents.length);
    for (let page = 0, count = 0; page < groups.length; page++) {
      const root = this.rootOf(page);
      if (root !== page) groups[page] = groups[root] ||= ++count;
    }
    return groups;
  }

  private rootOf(start: number): number {
    const { parents } = this;
    let page = start;
    while (parents[page] !== page) page = parents[page] = parents[parents[page]];
    return page;
  }
}

/** A typed array's own `filter` gathers its result on the heap. */
function pagesWhere(size: number, isWanted: (page: number) => boolean): Uint32Array {
  const pages = new IntList();
  for (let page = 0; page < size; page++) if (isWanted(page)) pages.push(page);
  return new Uint32Array(pages.values.subarray(0, pages.length));
}

/** The pages that share each value other than 0 with another page. */
export function sharedRuns(values: Float64Array | Uint32Array, pageKeys: Float64Array): Iterable<KeyRun> {
  const sorted = values.toSorted();
  let count = 0;
  for (let at = 1; at < sorted.length; at++) if (sorted[at] === sorted[at - 1]) sorted[count++] = sorted[at];
  const [repeated, shared] = [new KeyTable(Float64Array.from(sorted.subarray(0, count))), new SparseKeys()];
  for (let page = 0; page < values.length; page++)
    if (repeated.indexOf(values[page]) >= 0) shared.add(page, values[page]);
  return shared.runs(pageKeys);
}
