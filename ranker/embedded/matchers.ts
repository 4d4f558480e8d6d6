import { IntList } from '../../common/index.js';
import { type Bitmap, intersect, type NumberColumn, POSITION_BITS, type Segment, unite } from '../../indexer/index.js';
import type { SegmentTerms } from './SegmentTerms.js';
import type { TermSet } from './TermSet.js';

const UNKNOWN_COST = 1 << 29;

/** Tells which documents of a segment match. */
export interface Matcher {
  /** An upper bound on its matches, by which the cheapest is asked first. */
  readonly cost: number;
  /** All its candidates match. */
  readonly isExact: boolean;
  /** The documents that may match, found without reading positions. Bits past the last document mean nothing. */
  candidates(terms: SegmentTerms): Readonly<Bitmap>;
  matches(doc: number): boolean;
}

export const NOTHING: Matcher = {
  cost: 0,
  isExact: true,
  candidates: (terms) => terms.emptyBitmap(),
  matches: () => false,
};

export const EVERYTHING: Matcher = {
  cost: UNKNOWN_COST,
  isExact: true,
  candidates: (terms) => terms.emptyBitmap().fill(-1),
  matches: () => true,
};

export class BitmapMatcher implements Matcher {
  readonly cost: number;
  readonly isExact = true;

  constructor(private readonly docs: Readonly<Bitmap>) {
    this.cost = docs.length * 32;
  }

  candidates(): Readonly<Bitmap> {
    return this.docs;
  }

  matches(doc: number): boolean {
    return (this.docs[doc >> 5] & (1 << doc)) !== 0;
  }
}

export class GroupMatcher implements Matcher {
  readonly cost: number;
  readonly isExact = true;

  /** `column` has the duplicate group of each document. */
  constructor(
    private readonly column: Uint32Array,
    private readonly groups: ReadonlySet<number>,
  ) {
    this.cost = groups.size;
  }

  candidates(terms: SegmentTerms): Bitmap {
    return askEach(this, terms);
  }

  matches(doc: number): boolean {
    return this.column[doc] !== 0 && this.groups.has(this.column[doc]);
  }
}

export class WordMatcher implements Matcher {
  readonly cost: number;
  readonly isExact: boolean;

  /** `fields` is a mask; without it, any field will do. */
  constructor(
    private readonly set: TermSet,
    private readonly fields?: number,
  ) {
    this.cost = set.cost;
    this.isExact = fields === undefined;
  }

  candidates(): Bitmap {
    return this.set.docs();
  }

  matches(doc: number): boolean {
    return this.set.has(doc) && (this.fields === undefined || (this.set.fields(doc) & this.fields) !== 0);
  }
}

export class AllMatcher implements Matcher {
  readonly cost: number;
  readonly isExact: boolean;
  private readonly parts: Matcher[];

  constructor(parts: Matcher[]) {
    this.parts = parts.toSorted((a, b) => a.cost - b.cost);
    this.cost = this.parts[0]?.cost ?? UNKNOWN_COST;
    this.isExact = parts.every((part) => part.isExact);
  }

  candidates(terms: SegmentTerms): Bitmap {
    const bitmap = terms.emptyBitmap().fill(-1);
    for (const part of this.parts) if (!intersect(bitmap, part.candidates(terms))) break;
    return bitmap;
  }

  matches(doc: number): boolean {
    for (const part of this.parts) if (!part.matches(doc)) return false;
    return true;
  }
}

export class AnyMatcher implements Matcher {
  readonly cost: number;
  readonly isExact: boolean;
  private readonly parts: Matcher[];

  constructor(parts: Matcher[]) {
    this.parts = parts.toSorted((a, b) => b.cost - a.cost);
    this.cost = parts.reduce((sum, part) => sum + part.cost, 0);
    this.isExact = parts.every((part) => part.isExact);
  }

  candidates(terms: SegmentTerms): Bitmap {
    const bitmap = terms.emptyBitmap();
    for (const part of this.parts) unite(bitmap, part.candidates(terms));
    return bitmap;
  }

  matches(doc: number): boolean {
    for (const part of this.parts) if (part.matches(doc)) return true;
    return false;
  }
}

export class NotMatcher implements Matcher {
  readonly cost = UNKNOWN_COST;
  readonly isExact: boolean;

  constructor(private readonly excluded: Matcher) {
    this.isExact = excluded.isExact;
  }

  candidates(terms: SegmentTerms): Bitmap {
    const bitmap = this.isExact ? terms.copyOf(this.excluded.candidates(terms)) : terms.emptyBitmap();
    for (let at = 0; at < bitmap.length; at++) bitmap[at] = ~bitmap[at];
    return bitmap;
  }

  matches(doc: number): boolean {
    return !this.excluded.matches(doc);
  }
}

/** The documents that have one of some values in a keyword field. */
export class KeywordMatcher implements Matcher {
  readonly cost: number;
  readonly isExact = true;
  private readonly ordinals: NumberColumn;
  private readonly starts?: ArrayLike<number>;
  private readonly isWanted: Uint8Array;

  constructor(segment: Segment, field: string, wanted: number[]) {
    const { names, ordinals, starts } = segment.keywords(field);
    this.cost = segment.size;
    this.ordinals = ordinals;
    this.starts = starts;
    this.isWanted = new Uint8Array(names.length);
    for (const ordinal of wanted) this.isWanted[ordinal] = 1;
  }

  candidates(terms: SegmentTerms): Bitmap {
    return askEach(this, terms);
  }

  matches(doc: number): boolean {
    const { ordinals, starts, isWanted } = this;
    if (!starts) return isWanted[ordinals[doc]] === 1;
    for (let at = starts[doc]; at < starts[doc + 1]; at++) if (isWanted[ordinals[at]] === 1) return true;
    return false;
  }
}

/** The documents whose value in a number field is at least `from` and less than `below`. */
export class RangeMatcher implements Matcher {
  readonly cost: number;
  readonly isExact = true;

  constructor(
    private readonly values: ArrayLike<number>,
    private readonly from = -Infinity,
    private readonly below = Infinity,
  ) {
    this.cost = values.length;
  }

  candidates(terms: SegmentTerms): Bitmap {
    return askEach(this, terms);
  }

  matches(doc: number): boolean {
    return this.values[doc] >= this.from && this.values[doc] < this.below;
  }
}

function askEach(matcher: Matcher, terms: SegmentTerms): Bitmap {
  const bitmap = terms.emptyBitmap();
  const { size } = terms.segment;
  for (let doc = 0; doc < size; doc++) if (matcher.matches(doc)) bitmap[doc >> 5] |= 1 << doc;
  terms.budget.left -= size >> 3;
  return bitmap;
}

export class DocumentMatcher implements Matcher {
  readonly cost = 1;
  readonly isExact = true;

  constructor(private readonly doc: number) {}

  candidates(terms: SegmentTerms): Bitmap {
    const bitmap = terms.emptyBitmap();
    bitmap[this.doc >> 5] = 1 << this.doc;
    return bitmap;
  }

  matches(doc: number): boolean {
    return doc === this.doc;
  }
}

/** The places at which the words of a row so far can end, and room for those of the next word. */
let [ends, spare] = [new IntList(), new IntList()];

/** Words in a row, within one of the fields of a mask. */
export class PhraseMatcher implements Matcher {
  readonly cost: number;
  readonly isExact = false;
  private readonly allWords: AllMatcher;

  /** With a `leastStep` of 0, a word may also share the place of the one before, as the parts of an identifier do. */
  constructor(
    private readonly sets: TermSet[],
    private readonly fields: number,
    private readonly leastStep: 0 | 1,
  ) {
    this.allWords = new AllMatcher([...new Set(sets)].map((set) => new WordMatcher(set)));
    this.cost = this.allWords.cost;
  }

  candidates(terms: SegmentTerms): Bitmap {
    return this.allWords.candidates(terms);
  }

  matches(doc: number): boolean {
    return this.findEnds(doc) > 0;
  }

  /** The place of the last word of each occurrence. */
  endsIn(doc: number): Int32Array {
    const count = this.findEnds(doc);
    return ends.values.slice(0, count);
  }

  private findEnds(doc: number): number {
    const { sets } = this;
    for (const set of sets) if (!set.has(doc)) return 0;
    const { values, length } = sets[0].places(doc);
    ends.reserve(length);
    let count = 0;
    for (let i = 0; i < length; i++)
      if (this.fields & (1 << (values[i] >> POSITION_BITS))) ends.values[count++] = values[i];
    for (let word = 1; word < sets.length && count > 0; word++) count = this.extend(count, sets[word], doc);
    return count;
  }

  private extend(count: number, set: TermSet, doc: number): number {
    const { values, length } = set.places(doc);
    spare.reserve(length);
    const { leastStep } = this;
    const before = ends;
    const [earlier, later] = [before.values, spare.values];
    let kept = 0;
    for (let i = 0, j = 0; i < count && j < length;) {
      const step = values[j] - earlier[i];
      if (step > 1) i++;
      else if (step < leastStep) j++;
      else later[kept++] = values[j++];
    }
    set.charge((count + length) >> 3);
    ends = spare;
    spare = before;
    return kept;
  }
}
