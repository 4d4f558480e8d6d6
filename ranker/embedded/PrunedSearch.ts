import { type Bitmap, intersect, listDocs, sizeOf } from '../../indexer/index.js';
import type { Budget, RetrievalRequest } from '../retrieval/SearchIndex.js';
import { SingleWordMatches } from './SingleWordMatches.js';
import type { Matcher } from './matchers.js';
import { type PageScorer, SLACK } from './PageScorer.js';
import type { TopHitsCollector } from './TopHitsCollector.js';
import type { SegmentSearch } from './SegmentSearch.js';
import type { SegmentTerms } from './SegmentTerms.js';
import type { CountCollector } from './CountCollector.js';

const BUCKETS = 256;
const END = -1;
/** Fewer candidates are scored sooner than they are sorted out. */
const MANY_CANDIDATES = 500;

/**
 * Finds the candidates as a bitmap, and scores all but their proximity word by word. Positions are then read for the
 * most promising first, until none that is left can reach the best.
 */
export class PrunedSearch implements SegmentSearch {
  private readonly candidates: Bitmap;
  private readonly budget: Budget;
  /** At least the count of the candidates. */
  private readonly size: number;
  /** The candidates before this document are known to match, and are counted. */
  private checkedUpTo = 0;

  constructor(
    private readonly terms: SegmentTerms,
    private readonly matcher: Matcher,
    { seesPrivate, budget }: RetrievalRequest,
  ) {
    this.budget = budget;
    this.candidates = terms.copyOf(matcher.candidates(terms));
    intersect(this.candidates, terms.corpus.visible(terms.segment, seesPrivate));
    this.size = sizeOf(this.candidates);
  }

  count(counts: CountCollector): void {
    const { candidates, matcher, budget, size } = this;
    const { segment } = this.terms;
    if (!matcher.isExact) return this.check(counts);
    const affordable = Math.max(1, budget.left >> 1);
    if (size > affordable) this.dropFrom(this.list(candidates)[affordable]);
    budget.left -= size > affordable ? Math.max(0, budget.left) : size >> 2;
    this.checkedUpTo = segment.size;
    counts.collectAll(segment, candidates, Math.min(size, affordable));
  }

  rank(scorer: PageScorer, topHits: TopHitsCollector): void {
    const { candidates, terms, size } = this;
    if (size < MANY_CANDIDATES || !scorer.mayLackWords(size)) return this.rankAmong(candidates, scorer, topHits);
    const singleWords = new SingleWordMatches(terms, scorer, candidates);
    this.rankAmong(singleWords.others, scorer, topHits);
    const competitive = singleWords.reaching(topHits.floor);
    if (competitive) this.rankAmong(competitive, scorer, topHits);
  }

  countDuplicates(groups: ReadonlySet<number>, counts: CountCollector): void {
    const { segment, corpus } = this.terms;
    const column = segment.links?.duplicateGroups;
    if (!column || this.checkedUpTo === segment.size) return;
    corpus.scratch.startStep();
    intersect(this.candidates, corpus.duplicates(segment));
    for (const doc of this.list(this.candidates)) {
      if (doc < this.checkedUpTo || !groups.has(column[doc]) || this.budget.left <= 0) continue;
      if (this.matcher.matches(doc)) counts.groupMatches[column[doc]]++;
    }
  }

  /** Checks candidates one by one for as long as they must be counted. */
  private check(counts: CountCollector): void {
    const { candidates, matcher, budget } = this;
    const { segment } = this.terms;
    const docs = this.list(candidates);
    let at = 0;
    while (at < docs.length && counts.isCounting && budget.left > 0) {
      let kept = 0;
      for (const { room } = counts; at < docs.length && kept < room && budget.left-- > 0; at++) {
        const doc = docs[at];
        if (matcher.matches(doc)) docs[kept++] = doc;
        else candidates[doc >> 5] &= ~(1 << doc);
      }
      counts.collect(segment, docs.subarray(0, kept));
    }
    this.checkedUpTo = at < docs.length ? docs[at] : segment.size;
    if (budget.left <= 0) this.dropFrom(this.checkedUpTo);
  }

  private rankAmong(chosen: Bitmap, scorer: PageScorer, topHits: TopHitsCollector): void {
    const { budget, matcher } = this;
    this.terms.corpus.scratch.startStep();
    const docs = this.list(chosen);
    if (docs.length === 0) return;
    const estimates = scorer.estimate(chosen, docs);
    const width = scorer.highestScore / BUCKETS || 1;
    const chains = this.bucketByBound(docs, estimates, width, topHits.floor);
    for (let bucket = BUCKETS - 1; bucket >= 0 && (bucket + 1) * width * SLACK >= topHits.floor; bucket--) {
      for (let at = chains[docs.length + bucket]; at !== END; at = chains[at]) {
        const doc = docs[at];
        const threshold = topHits.thresholdFor(doc);
        if ((estimates[doc * 2] + estimates[doc * 2 + 1]) * SLACK < threshold) continue;
        const isChecked = doc < this.checkedUpTo;
        // With the budget spent, it still fills the page with what is known to match.
        if (budget.left-- <= 0 && topHits.isFull) return;
        if (budget.left < 0 && !isChecked) continue;
        const score = scorer.withProximity(doc, estimates[doc * 2], estimates[doc * 2 + 1], threshold);
        if (score >= threshold && (isChecked || matcher.matches(doc))) topHits.collect(doc, score);
      }
    }
  }

  /** Sorts into buckets by the most that each can score. Gives the next in the bucket for each, then each bucket's first. */
  private bucketByBound(docs: Int32Array, estimates: Float64Array, width: number, floor: number): Int32Array {
    const { length } = docs;
    const chains = this.terms.corpus.scratch.numbers.take(length + BUCKETS).fill(END, length);
    const scale = 1 / width;
    const least = floor / SLACK;
    for (let at = length - 1; at >= 0; at--) {
      const most = estimates[docs[at] * 2] + estimates[docs[at] * 2 + 1];
      if (most < least) continue;
      const head = length + ((most * scale) | 0);
      chains[at] = chains[head];
      chains[head] = at;
    }
    return chains;
  }

  private list(bitmap: Bitmap): Int32Array {
    const docs = this.terms.corpus.scratch.numbers.take(this.size);
    return docs.subarray(0, listDocs(bitmap, docs));
  }

  /** Gives up the candidates from this document on, for which the budget does not suffice. */
  private dropFrom(doc: number): void {
    const { candidates } = this;
    if (doc >> 5 < candidates.length) candidates[doc >> 5] &= ~(-1 << doc);
    candidates.fill(0, (doc >> 5) + 1);
  }
}
