import { SKETCH_BYTES } from '../../signals/sketch.js';
import { KeyTable } from '../../support/KeyTable.js';
import type { Segment } from '../reading/Segment.js';

/** Numbers the documents of all segments in one run, as pages. */
export class DocumentSpace {
  /** The page of each segment's first document. */
  readonly bases: number[] = [];
  readonly size: number;
  readonly isLive: Uint8Array;
  readonly keys: Float64Array;
  private readonly table: KeyTable;

  constructor(readonly segments: readonly Segment[]) {
    this.size = segments.reduce((base, segment) => {
      this.bases.push(base);
      return base + segment.size;
    }, 0);
    this.isLive = this.join(Uint8Array, ({ deleted }) => deleted.map((isDeleted) => 1 - isDeleted));
    this.keys = this.join(Float64Array, (segment) => segment.readKeys());
    this.table = new KeyTable(this.keys, (page) => this.isLive[page] === 1);
  }

  /** The live page with this key hash, or -1. */
  find(key: number): number {
    return this.table.indexOf(key);
  }

  /** The number of the segment that holds a page. */
  segmentOf(page: number): number {
    let number = this.bases.length - 1;
    while (this.bases[number] > page) number--;
    return number;
  }

  /** `pages` is in rising order. */
  readSketches(pages: Uint32Array): Uint8Array {
    const sketches = new Uint8Array(pages.length * SKETCH_BYTES);
    let at = 0;
    this.segments.forEach((segment, number) => {
      const base = this.bases[number];
      let own: Uint8Array | undefined;
      for (; at < pages.length && pages[at] < base + segment.size; at++) {
        own ??= segment.readSketches();
        const start = (pages[at] - base) * SKETCH_BYTES;
        sketches.set(own.subarray(start, start + SKETCH_BYTES), at * SKETCH_BYTES);
      }
    });
    return sketches;
  }

  /** One column over all segments. */
  join<Column extends { set(values: ArrayLike<number>, offset: number): void }>(
    type: new (length: number) => Column,
    columnOf: (segment: Segment) => ArrayLike<number>,
  ): Column {
    const column = new type(this.size);
    this.segments.forEach((segment, number) => column.set(columnOf(segment), this.bases[number]));
    return column;
  }
}
