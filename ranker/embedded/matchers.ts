import { NO_MORE_DOCS, POSITION_BITS } from '../../indexer/index.js';
import type { TermSet } from './TermSet.js';

/** Tells which documents of a segment match. Targets never go backwards. */
export interface Matcher {
  /** An upper bound on its matches, by which the cheapest is asked first. */
  readonly cost: number;
  /** No document from `target` up to the result matches. It reads no positions. */
  firstPossible(target: number): number;
  matches(doc: number): boolean;
}

export const NOTHING: Matcher = { cost: 0, firstPossible: () => NO_MORE_DOCS, matches: () => false };

export class WordMatcher implements Matcher {
  readonly cost: number;

  /** `fields` is a mask; without it, any field will do. */
  constructor(
    private readonly set: TermSet,
    private readonly fields?: number,
  ) {
    this.cost = set.cost;
  }

  firstPossible(target: number): number {
    return this.set.seek(target);
  }

  matches(doc: number): boolean {
    return this.set.seek(doc) === doc && (this.fields === undefined || (this.set.fields(doc) & this.fields) !== 0);
  }
}

export class AllMatcher implements Matcher {
  readonly cost: number;
  private readonly parts: Matcher[];

  constructor(parts: Matcher[]) {
    this.parts = parts.toSorted((a, b) => a.cost - b.cost);
    this.cost = this.parts[0]?.cost ?? NO_MORE_DOCS;
  }

  firstPossible(target: number): number {
    for (const part of this.parts) {
      const doc = part.firstPossible(target);
      if (doc > target) return doc;
    }
    return target;
  }

  matches(doc: number): boolean {
    for (const part of this.parts) if (!part.matches(doc)) return false;
    return true;
  }
}

export class AnyMatcher implements Matcher {
  readonly cost: number;
  private readonly parts: Matcher[];

  constructor(parts: Matcher[]) {
    this.parts = parts.toSorted((a, b) => b.cost - a.cost);
    this.cost = parts.reduce((sum, part) => sum + part.cost, 0);
  }

  firstPossible(target: number): number {
    let least = NO_MORE_DOCS;
    for (const part of this.parts) {
      const doc = part.firstPossible(target);
      if (doc === target) return target;
      if (doc < least) least = doc;
    }
    return least;
  }

  matches(doc: number): boolean {
    for (const part of this.parts) if (part.matches(doc)) return true;
    return false;
  }
}

export class NotMatcher implements Matcher {
  readonly cost = NO_MORE_DOCS;

  constructor(private readonly excluded: Matcher) {}

  firstPossible(target: number): number {
    return target;
  }

  matches(doc: number): boolean {
    return !this.excluded.matches(doc);
  }
}

/** The documents whose host or language is one of those wanted. */
export class ColumnMatcher implements Matcher {
  readonly cost: number;
  private next = -1;

  constructor(
    private readonly column: Uint32Array,
    private readonly isWanted: boolean[],
  ) {
    this.cost = column.length;
  }

  firstPossible(target: number): number {
    if (this.next >= target) return this.next;
    let doc = target;
    while (doc < this.column.length && !this.matches(doc)) doc++;
    return (this.next = doc < this.column.length ? doc : NO_MORE_DOCS);
  }

  matches(doc: number): boolean {
    return this.isWanted[this.column[doc]];
  }
}

export class DocumentMatcher implements Matcher {
  readonly cost = 1;

  constructor(private readonly doc: number) {}

  firstPossible(target: number): number {
    return target <= this.doc ? this.doc : NO_MORE_DOCS;
  }

  matches(doc: number): boolean {
    return doc === this.doc;
  }
}

/** Words in a row, within one of the fields of a mask. */
export class RowMatcher implements Matcher {
  readonly cost: number;
  private readonly allWords: AllMatcher;
  /** The places at which the words so far can end. */
  private ends = new Int32Array(16);
  private spare = new Int32Array(16);

  /** With a `leastStep` of 0, a word may also share the place of the one before, as the parts of an identifier do. */
  constructor(
    private readonly sets: TermSet[],
    private readonly fields: number,
    private readonly leastStep: 0 | 1,
  ) {
    this.allWords = new AllMatcher([...new Set(sets)].map((set) => new WordMatcher(set)));
    this.cost = this.allWords.cost;
  }

  firstPossible(target: number): number {
    return this.allWords.firstPossible(target);
  }

  matches(doc: number): boolean {
    return this.allWords.matches(doc) && this.findEnds(doc) > 0;
  }

  /** The place of the last word of each occurrence. */
  endsIn(doc: number): Int32Array {
    const count = this.allWords.matches(doc) ? this.findEnds(doc) : 0;
    return this.ends.slice(0, count);
  }

  private findEnds(doc: number): number {
    const first = this.sets[0].places(doc);
    if (this.ends.length < first.length) this.ends = new Int32Array(first.length * 2);
    let count = 0;
    for (let i = 0; i < first.length; i++) {
      if (this.fields & (1 << (first.values[i] >> POSITION_BITS))) this.ends[count++] = first.values[i];
    }
    for (let word = 1; word < this.sets.length && count > 0; word++) count = this.extend(count, this.sets[word], doc);
    return count;
  }

  private extend(count: number, set: TermSet, doc: number): number {
    const { values, length } = set.places(doc);
    if (this.spare.length < length) this.spare = new Int32Array(length * 2);
    const { ends, spare, leastStep } = this;
    let kept = 0;
    for (let i = 0, j = 0; i < count && j < length;) {
      const step = values[j] - ends[i];
      if (step > 1) i++;
      else if (step < leastStep) j++;
      else spare[kept++] = values[j++];
    }
    set.charge((count + length) >> 3);
    this.spare = ends;
    this.ends = spare;
    return kept;
  }
}
