import type { Address, SearchKernel } from './kernel/SearchKernel.js';
import type { Bitmap, SegmentTerms } from './SegmentTerms.js';
import type { TermSet } from './TermSet.js';

export const UNKNOWN_COST = 1 << 29;

/** Tells which documents of a segment match. */
export interface Matcher {
  /** An upper bound on its matches, by which the cheapest is asked first. */
  readonly cost: number;
  /** All its candidates match. */
  readonly isExact: boolean;
  /** Adds the documents of `within` that may match, found without reading positions. It may add any outside of that too. */
  addCandidates(target: Bitmap, within: Bitmap, terms: SegmentTerms): void;
  matches(doc: number): boolean;
}

/** The pages of a segment that may be seen and may match. */
export function candidatesOf(matcher: Matcher, terms: SegmentTerms, seesPrivate: boolean): Bitmap {
  const { corpus, segment } = terms;
  const visible = corpus.postings.bitmap(corpus.visible(segment, seesPrivate));
  const candidates = terms.emptyBitmap();
  matcher.addCandidates(candidates, visible, terms);
  terms.intersect(candidates, visible);
  terms.settle();
  return candidates;
}

export const NOTHING: Matcher = { cost: 0, isExact: true, addCandidates: () => {}, matches: () => false };

export const EVERYTHING: Matcher = {
  cost: UNKNOWN_COST,
  isExact: true,
  addCandidates: (target, within, terms) => terms.unite(target, within),
  matches: () => true,
};

export class WordMatcher implements Matcher {
  readonly cost: number;
  readonly isExact: boolean;

  /** `fields` is a mask; without it, any field will do. */
  constructor(
    private readonly kernel: SearchKernel,
    private readonly set: TermSet,
    private readonly fields?: number,
  ) {
    this.cost = set.cost;
    this.isExact = fields === undefined;
  }

  addCandidates(target: Bitmap): void {
    this.kernel.addDocs(target, this.set.address);
  }

  matches(doc: number): boolean {
    const { kernel, fields } = this;
    const { address } = this.set;
    return (
      kernel.hasDoc(address, doc) !== 0 && (fields === undefined || (kernel.fieldsOf(address, doc) & fields) !== 0)
    );
  }
}

export class AllMatcher implements Matcher {
  readonly cost: number;
  readonly isExact: boolean;

  constructor(private readonly parts: Matcher[]) {
    this.cost = byCost(parts)[0]?.cost ?? UNKNOWN_COST;
    this.isExact = parts.every(isExact);
  }

  addCandidates(target: Bitmap, within: Bitmap, terms: SegmentTerms): void {
    let left = within;
    for (const part of this.parts) {
      const candidates = terms.emptyBitmap();
      part.addCandidates(candidates, left, terms);
      if (!terms.intersect(candidates, left)) return;
      left = candidates;
    }
    terms.unite(target, left);
  }

  matches(doc: number): boolean {
    for (const part of this.parts) if (!part.matches(doc)) return false;
    return true;
  }
}

export class AnyMatcher implements Matcher {
  readonly cost: number = 0;
  readonly isExact: boolean;

  constructor(private readonly parts: Matcher[]) {
    for (const part of byCost(parts).reverse()) this.cost += part.cost;
    this.isExact = parts.every(isExact);
  }

  addCandidates(target: Bitmap, within: Bitmap, terms: SegmentTerms): void {
    for (const part of this.parts) part.addCandidates(target, within, terms);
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

  addCandidates(target: Bitmap, within: Bitmap, terms: SegmentTerms): void {
    if (!this.isExact) return terms.unite(target, within);
    const excluded = terms.emptyBitmap();
    const left = terms.copyOf(within);
    this.excluded.addCandidates(excluded, within, terms);
    terms.subtract(left, excluded);
    terms.unite(target, left);
  }

  matches(doc: number): boolean {
    return !this.excluded.matches(doc);
  }
}

/** Words in a row, within one of the fields of a mask. */
export class PhraseMatcher implements Matcher {
  readonly cost: number;
  readonly isExact = false;
  private readonly rarestFirst: TermSet[];
  private phrase = 0;

  /** With a `leastStep` of 0, a word may also share the place of the one before, as the parts of an identifier do. */
  constructor(
    private readonly kernel: SearchKernel,
    private readonly sets: TermSet[],
    private readonly fields: number,
    private readonly leastStep: 0 | 1,
  ) {
    this.rarestFirst = byCost([...sets]);
    this.cost = this.rarestFirst[0].cost;
  }

  addCandidates(target: Bitmap, within: Bitmap, terms: SegmentTerms): void {
    const left = terms.copyOf(within);
    for (const set of this.rarestFirst) if (!terms.intersect(left, this.kernel.docsOf(set.address))) return;
    terms.unite(target, left);
  }

  matches(doc: number): boolean {
    return this.kernel.hasPhrase(this.phrase || this.open(), doc) !== 0;
  }

  /** The place of the last word of each occurrence. */
  endsIn(doc: number): Address {
    return this.kernel.phraseEnds(this.phrase || this.open(), doc);
  }

  private open(): Address {
    const { kernel, sets } = this;
    // The rarest two neighbours have the fewest places, and rule out the most pages.
    const costs = sets.slice(1).map(({ cost }, before) => sets[before].cost + cost);
    const phrase = kernel.openPhrase(sets.length, this.fields, this.leastStep, costs.indexOf(Math.min(...costs)));
    sets.forEach((set, number) => kernel.putWord(phrase, number, set.address));
    return (this.phrase = phrase);
  }
}

const isExact = (matcher: Matcher): boolean => matcher.isExact;

/** Sorts in place. There are mostly two or three, for which the built-in sort takes several times as long. */
function byCost<Part extends { cost: number }>(parts: Part[]): Part[] {
  for (let next = 1; next < parts.length; next++) {
    const part = parts[next];
    let at = next;
    for (; at > 0 && parts[at - 1].cost > part.cost; at--) parts[at] = parts[at - 1];
    parts[at] = part;
  }
  return parts;
}
