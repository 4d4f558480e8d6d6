import type { RetrievalRequest, Sort } from '../retrieval/SearchIndex.js';
import type { Corpus } from './Corpus.js';
import { type ScoredDocument, TopHitsCollector } from './TopHitsCollector.js';

/** Keeps the first matches by a number or date field. The score only breaks ties, so it rules out no page. */
export class SortingCollector extends TopHitsCollector {
  constructor(
    corpus: Corpus,
    request: RetrievalRequest,
    private readonly sort: Sort,
  ) {
    super(corpus, request);
  }

  override get floor(): number {
    return -Infinity;
  }

  override thresholdFor(): number {
    return -Infinity;
  }

  protected override isBetter(a: ScoredDocument, b: ScoredDocument): boolean {
    const [first, second] = [this.precedenceOf(a), this.precedenceOf(b)];
    return first === second ? super.isBetter(a, b) : first > second;
  }

  private precedenceOf({ segment, doc }: ScoredDocument): number {
    const value = segment.numbers(this.sort.field)[doc];
    return Number.isNaN(value) ? -Infinity : this.sort.descending ? value : -value;
  }
}
