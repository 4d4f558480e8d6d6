import type { Segment, Zone } from '../../indexer/index.js';
import type { Budget } from '../retrieval/SearchIndex.js';
import type { Corpus } from './Corpus.js';
import type { Address, SearchKernel } from './kernel/SearchKernel.js';
import type { TermFinder, TermGroup } from './TermFinder.js';
import type { TermSet } from './TermSet.js';

/** How many bytes of a bitmap make a unit of the budget. */
const BYTES_PER_UNIT = 16;

/** A set of a segment's documents in the kernel's memory. It lasts as long as the search. */
export type Bitmap = Address;

/** The words and the sets of documents of one search in one segment. */
export class SegmentTerms {
  readonly kernel: SearchKernel;
  readonly bitmapBytes: number;

  constructor(
    readonly corpus: Corpus,
    readonly finder: TermFinder,
    readonly segment: Segment,
    readonly budget: Budget,
  ) {
    this.kernel = corpus.postings.kernel;
    this.bitmapBytes = this.kernel.bitmapBytes(segment.size);
  }

  /** Undefined if no document has any of the terms there. */
  open(group: TermGroup, zone: Zone): TermSet | undefined {
    return group.foundIn(this.segment, zone);
  }

  /** Charges the budget for what the kernel has done, and gives what is left. */
  settle(): number {
    return (this.budget.left -= this.kernel.takeWork());
  }

  emptyBitmap(): Bitmap {
    this.budget.left -= this.bitmapBytes / BYTES_PER_UNIT;
    return this.kernel.emptyBitmap(this.bitmapBytes);
  }

  copyOf(bitmap: Bitmap): Bitmap {
    this.budget.left -= this.bitmapBytes / BYTES_PER_UNIT;
    return this.kernel.copyBitmap(bitmap, this.bitmapBytes);
  }

  unite(target: Bitmap, other: Bitmap): void {
    this.kernel.unite(target, other, this.bitmapBytes);
  }

  /** False if nothing is left. */
  intersect(target: Bitmap, other: Bitmap): boolean {
    return this.kernel.intersect(target, other, this.bitmapBytes) !== 0;
  }

  subtract(target: Bitmap, other: Bitmap): void {
    this.kernel.subtract(target, other, this.bitmapBytes);
  }

  sizeOf(bitmap: Bitmap): number {
    return this.kernel.sizeOf(bitmap, this.bitmapBytes);
  }

  /** Those that are also in one of the bitmaps that never change. Undefined if none is. */
  among(bitmap: Bitmap, marked: Int32Array): Bitmap | undefined {
    const common = this.copyOf(bitmap);
    return this.intersect(common, this.corpus.postings.bitmap(marked)) ? common : undefined;
  }

  /** In rising order. It starts a step, and lasts until the next list is made. */
  list(bitmap: Bitmap): Int32Array {
    const { kernel, corpus } = this;
    const count = this.sizeOf(bitmap);
    kernel.startStep();
    const start = kernel.listDocs(bitmap, this.bitmapBytes, count) >> 2;
    const docs = corpus.docList(count);
    docs.set(corpus.postings.memory.numbers.subarray(start, start + count));
    return docs;
  }
}
