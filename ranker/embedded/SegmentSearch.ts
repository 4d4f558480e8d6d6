import { PRIVATE_FLAG } from '../../indexer/index.js';
import type { RetrievalRequest } from '../retrieval/SearchIndex.js';
import type { Matcher } from './matchers.js';
import type { PageScorer } from './PageScorer.js';
import type { TopHitsCollector } from './TopHitsCollector.js';
import type { SegmentTerms } from './SegmentTerms.js';
import type { CountCollector } from './CountCollector.js';

/** One search in one segment. */
export interface SegmentSearch {
  count(counts: CountCollector): void;
  /** Follows `count`. */
  rank(openScorer: () => PageScorer, topHits: TopHitsCollector): void;
  /** Adds the matches in these duplicate groups that `count` left out. */
  countDuplicates(groups: ReadonlySet<number>, counts: CountCollector): void;
}

export type SegmentSearchType = new (terms: SegmentTerms, matcher: Matcher, request: RetrievalRequest) => SegmentSearch;

/** Asks about every document and scores every match by itself, in full. It is what pruning is tested against. */
export class ExhaustiveSearch implements SegmentSearch {
  private readonly docs: Int32Array;

  constructor(
    private readonly terms: SegmentTerms,
    matcher: Matcher,
    { seesPrivate }: RetrievalRequest,
  ) {
    const { segment } = terms;
    const flags = segment.readFlags();
    const docs: number[] = [];
    segment.forEachLive((doc) => {
      if ((seesPrivate || !(flags[doc] & PRIVATE_FLAG)) && matcher.matches(doc)) docs.push(doc);
    });
    this.docs = Int32Array.from(docs);
  }

  count(counts: CountCollector): void {
    counts.collect(this.terms.segment, this.docs);
  }

  rank(openScorer: () => PageScorer, topHits: TopHitsCollector): void {
    for (const doc of this.docs) topHits.collect(doc, openScorer().score(doc));
  }

  countDuplicates(): void {}
}
