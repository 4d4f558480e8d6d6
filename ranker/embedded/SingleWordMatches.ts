import { type Bitmap, intersect, unite } from '../../indexer/index.js';
import type { OpenWord, PageScorer } from './PageScorer.js';
import type { SegmentTerms } from './SegmentTerms.js';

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
    const [once, others] = [terms.emptyBitmap(), terms.emptyBitmap()];
    const byWord = new Map<number, OpenWord[]>();
    for (const open of scorer.words) {
      const { word, zone } = open.clause;
      if (word === undefined || zone === 'links') open.set.addTo(others);
      else if (!byWord.get(word)?.push(open)) byWord.set(word, [open]);
    }
    for (const clauses of byWord.values()) {
      const docs = terms.emptyBitmap();
      // Every page with the very form has its stem too, and a word without a stem has one clause for both.
      for (const { clause, set } of clauses) if (clause.exactShare < 1) set.addTo(docs);
      for (let at = 0; at < docs.length; at++) {
        others[at] |= once[at] & docs[at];
        once[at] |= docs[at];
      }
      this.words.push({ docs, bound: scorer.boundOf(clauses) });
    }
    for (let at = 0; at < once.length; at++) {
      once[at] &= candidates[at] & ~others[at];
      others[at] = candidates[at] & ~once[at];
    }
    this.single = once;
    this.others = others;
  }

  /** Those with a word that can score this much alone. */
  reaching(floor: number): Bitmap | undefined {
    const words = this.words.filter(({ bound }) => bound >= floor);
    if (words.length === 0) return undefined;
    const docs = this.terms.emptyBitmap();
    for (const word of words) unite(docs, word.docs);
    return intersect(docs, this.single) ? docs : undefined;
  }
}
