import type { OpenWord, PageScorer } from './PageScorer.js';
import type { Bitmap, SegmentTerms } from './SegmentTerms.js';

/**
 * Where any word will do, most candidates have just one, and no link says it of them. They get no proximity and little
 * else, so they are left for last, when the best so far mostly rules them out unread.
 */
export class SingleWordMatches {
  /** The candidates that are not of that kind. */
  readonly others: Bitmap;
  private readonly single: Bitmap;
  private readonly words: { docs: Bitmap; bound: number }[] = [];

  constructor(
    private readonly terms: SegmentTerms,
    scorer: PageScorer,
    candidates: Bitmap,
  ) {
    const { kernel, bitmapBytes } = terms;
    const once = terms.emptyBitmap();
    const others = terms.emptyBitmap();
    const byWord: OpenWord[][] = [];
    for (const open of scorer.words) {
      const { word, zone } = open.clause;
      if (word === undefined || zone === 'links') kernel.addDocs(others, open.set.address);
      else (byWord[word] ??= []).push(open);
    }
    byWord.forEach((clauses) => {
      const docs = terms.emptyBitmap();
      // Every page with the very form has its stem too, and a word without a stem has one clause for both.
      for (const { clause, set } of clauses) if (clause.exactShare < 1) kernel.addDocs(docs, set.address);
      kernel.uniteCommon(others, once, docs, bitmapBytes);
      terms.unite(once, docs);
      this.words.push({ docs, bound: scorer.boundOf(clauses) });
    });
    terms.intersect(once, candidates);
    terms.subtract(once, others);
    this.single = once;
    this.others = terms.copyOf(candidates);
    terms.subtract(this.others, once);
  }

  /** Those with a word that can score this much alone. */
  reaching(floor: number): Bitmap | undefined {
    const { terms } = this;
    const words = this.words.filter(({ bound }) => bound >= floor);
    if (words.length === 0) return undefined;
    const docs = terms.emptyBitmap();
    for (const word of words) terms.unite(docs, word.docs);
    return terms.intersect(docs, this.single) ? docs : undefined;
  }
}
