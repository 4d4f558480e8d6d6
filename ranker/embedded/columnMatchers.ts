/** Matchers that read no postings. */
import type { NumberColumn, Segment } from '../../indexer/index.js';
import { type Matcher, UNKNOWN_COST } from './matchers.js';
import type { Bitmap, SegmentTerms } from './SegmentTerms.js';

/** How many documents that are asked about make a unit of the budget. */
const DOCS_PER_UNIT = 8;

/** It asks about each document, so it comes after the matchers that narrow those down. */
abstract class ColumnMatcher implements Matcher {
  readonly cost = UNKNOWN_COST;
  readonly isExact = true;

  addCandidates(target: Bitmap, within: Bitmap, terms: SegmentTerms): void {
    const docs = terms.list(within);
    const { numbers } = terms.corpus.postings.memory;
    for (let at = 0; at < docs.length; at++) {
      const doc = docs[at];
      if (this.matches(doc)) numbers[(target >> 2) + (doc >> 5)] |= 1 << doc;
    }
    terms.budget.left -= Math.floor(docs.length / DOCS_PER_UNIT);
  }

  abstract matches(doc: number): boolean;
}

/** The documents of some duplicate groups. */
export class GroupMatcher extends ColumnMatcher {
  /** `column` has the duplicate group of each document. */
  constructor(
    private readonly column: Uint32Array,
    private readonly groups: ReadonlySet<number>,
  ) {
    super();
  }

  override addCandidates(target: Bitmap, within: Bitmap, terms: SegmentTerms): void {
    const duplicates = terms.among(within, terms.corpus.duplicates(terms.segment));
    if (duplicates) super.addCandidates(target, duplicates, terms);
  }

  matches(doc: number): boolean {
    return this.column[doc] !== 0 && this.groups.has(this.column[doc]);
  }
}

/** The documents that have one of some values in a keyword field. */
export class KeywordMatcher extends ColumnMatcher {
  private readonly ordinals: NumberColumn;
  private readonly starts?: ArrayLike<number>;
  private readonly isWanted: Uint8Array;

  constructor(segment: Segment, field: string, wanted: number[]) {
    super();
    const { names, ordinals, starts } = segment.keywords(field);
    this.ordinals = ordinals;
    this.starts = starts;
    this.isWanted = new Uint8Array(names.length);
    for (const ordinal of wanted) this.isWanted[ordinal] = 1;
  }

  matches(doc: number): boolean {
    const { ordinals, starts, isWanted } = this;
    if (!starts) return isWanted[ordinals[doc]] === 1;
    for (let at = starts[doc]; at < starts[doc + 1]; at++) if (isWanted[ordinals[at]] === 1) return true;
    return false;
  }
}

/** The documents whose value in a number field is at least `from` and less than `below`. */
export class RangeMatcher extends ColumnMatcher {
  constructor(
    private readonly values: ArrayLike<number>,
    private readonly from = -Infinity,
    private readonly below = Infinity,
  ) {
    super();
  }

  matches(doc: number): boolean {
    return this.values[doc] >= this.from && this.values[doc] < this.below;
  }
}

/** The documents of a bitmap that never changes. */
export class BitmapMatcher implements Matcher {
  readonly cost: number;
  readonly isExact = true;

  constructor(private readonly docs: Int32Array) {
    this.cost = docs.length * 32;
  }

  addCandidates(target: Bitmap, _within: Bitmap, terms: SegmentTerms): void {
    terms.unite(target, terms.corpus.postings.bitmap(this.docs));
  }

  matches(doc: number): boolean {
    return (this.docs[doc >> 5] & (1 << doc)) !== 0;
  }
}

export class DocumentMatcher implements Matcher {
  readonly cost = 1;
  readonly isExact = true;

  constructor(private readonly doc: number) {}

  addCandidates(target: Bitmap, _within: Bitmap, terms: SegmentTerms): void {
    terms.kernel.setBit(target, this.doc);
  }

  matches(doc: number): boolean {
    return doc === this.doc;
  }
}
