import { PRIVATE_FLAG } from '../../indexer/index.js';
import type { IndexRequest } from '../SearchIndex.js';
import type { Matcher } from './matchers.js';
import type { PageScorer } from './PageScorer.js';
import type { Ranking } from './Ranking.js';
import type { SegmentTerms } from './SegmentTerms.js';
import type { Tally } from './Tally.js';

/** One search in one segment. */
export interface SegmentSearch {
  count(tally: Tally): void;
  /** Follows `count`. */
  rank(scorer: PageScorer, ranking: Ranking): void;
  /** Adds the matches in these fold groups that `count` left out. */
  countFolds(folds: ReadonlySet<number>, tally: Tally): void;
}

export type SegmentSearchType = new (terms: SegmentTerms, matcher: Matcher, request: IndexRequest) => SegmentSearch;

/** Asks about every document and scores every match by itself, in full. It is what pruning is tested against. */
export class ExhaustiveSearch implements SegmentSearch {
  private readonly docs: Int32Array;

  constructor(
    private readonly terms: SegmentTerms,
    matcher: Matcher,
    { seesPrivate }: IndexRequest,
  ) {
    const { segment } = terms;
    const docs: number[] = [];
    segment.forEachLive((doc) => {
      if ((seesPrivate || !(segment.flags[doc] & PRIVATE_FLAG)) && matcher.matches(doc)) docs.push(doc);
    });
    this.docs = Int32Array.from(docs);
  }

  count(tally: Tally): void {
    tally.add(this.terms.segment, this.docs);
  }

  rank(scorer: PageScorer, ranking: Ranking): void {
    for (const doc of this.docs) ranking.offer(doc, scorer.score(doc));
  }

  countFolds(): void {}
}
