import type { Budget, RetrievalRequest } from '../retrieval/SearchIndex.js';
import type { CountCollector } from './CountCollector.js';
import { candidatesOf, type Matcher } from './matchers.js';
import { type PageScorer, SLACK } from './PageScorer.js';
import type { SegmentSearch } from './SegmentSearch.js';
import type { Bitmap, SegmentTerms } from './SegmentTerms.js';
import { SingleWordMatches } from './SingleWordMatches.js';
import type { TopHitsCollector } from './TopHitsCollector.js';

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
    this.candidates = candidatesOf(matcher, terms, seesPrivate);
    this.size = terms.sizeOf(this.candidates);
  }

  count(counts: CountCollector): void {
    const { candidates, matcher, budget, size, terms } = this;
    if (!matcher.isExact) return this.check(counts);
    const affordable = Math.max(1, budget.left >> 1);
    if (size > affordable) this.dropFrom(terms.list(candidates)[affordable]);
    budget.left -= size > affordable ? Math.max(0, budget.left) : size >> 2;
    this.checkedUpTo = terms.segment.size;
    if (size > 0) counts.collectAll(terms, candidates, Math.min(size, affordable));
  }

  rank(openScorer: () => PageScorer, topHits: TopHitsCollector): void {
    const { terms, size } = this;
    if (size === 0) return;
    const scorer = openScorer();
    const candidates = this.rankUnprunable(scorer, topHits);
    if (size < MANY_CANDIDATES || !scorer.mayLackWords(size)) return this.rankAmong(candidates, scorer, topHits);
    const singleWords = new SingleWordMatches(terms, scorer, candidates);
    this.rankAmong(singleWords.others, scorer, topHits);
    const competitive = singleWords.reaching(topHits.floor);
    if (competitive) this.rankAmong(competitive, scorer, topHits);
  }

  countDuplicates(groups: ReadonlySet<number>, counts: CountCollector): void {
    const { terms } = this;
    const { segment, corpus } = terms;
    const column = segment.links?.duplicateGroups;
    const duplicates = this.checkedUpTo < segment.size && terms.among(this.candidates, corpus.duplicates(segment));
    if (!column || !duplicates) return;
    for (const doc of terms.list(duplicates)) {
      if (doc < this.checkedUpTo || !groups.has(column[doc]) || terms.settle() <= 0) continue;
      if (this.matcher.matches(doc)) counts.groupMatches[column[doc]]++;
    }
  }

  /** Checks candidates one by one for as long as they must be counted. */
  private check(counts: CountCollector): void {
    const { candidates, matcher, budget, terms } = this;
    const { segment, kernel } = terms;
    const docs = terms.list(candidates);
    let at = 0;
    while (at < docs.length && counts.isCounting && budget.left > 0) {
      let kept = 0;
      for (const { room } = counts; at < docs.length && kept < room && budget.left-- > 0; at++) {
        const doc = docs[at];
        if (matcher.matches(doc)) docs[kept++] = doc;
        else kernel.clearBit(candidates, doc);
        terms.settle();
      }
      counts.collect(segment, docs.subarray(0, kept));
    }
    this.checkedUpTo = at < docs.length ? docs[at] : segment.size;
    if (budget.left <= 0) this.dropFrom(this.checkedUpTo);
  }

  /** Ranks the candidates that count however low they score, and gives the others. */
  private rankUnprunable(scorer: PageScorer, topHits: TopHitsCollector): Bitmap {
    const { candidates, terms } = this;
    const unprunable = topHits.unprunable && terms.among(candidates, topHits.unprunable);
    if (!unprunable) return candidates;
    this.rankAmong(unprunable, scorer, topHits, false);
    const others = terms.copyOf(candidates);
    terms.subtract(others, unprunable);
    return others;
  }

  private rankAmong(chosen: Bitmap, scorer: PageScorer, topHits: TopHitsCollector, hasFloor = true): void {
    const { budget, matcher, terms } = this;
    const { kernel } = terms;
    if (!scorer.estimate(chosen)) return;
    const least = (): number => (hasFloor ? topHits.floor / SLACK : -Infinity);
    kernel.sortByBound(scorer.highestScore, least());
    for (let doc; (doc = kernel.nextCandidate(least())) >= 0; terms.settle()) {
      const threshold = topHits.thresholdFor(doc);
      const estimate = kernel.candidateEstimate();
      const proximityBound = kernel.candidateProximityBound();
      if ((estimate + proximityBound) * SLACK < threshold) continue;
      const isChecked = doc < this.checkedUpTo;
      // With the budget spent, it still fills the page with what is known to match.
      if (budget.left-- <= 0 && topHits.isFull) return;
      if (budget.left < 0 && !isChecked) continue;
      const score = scorer.withProximity(doc, estimate, proximityBound, threshold);
      if (score >= threshold && (isChecked || matcher.matches(doc))) topHits.collect(doc, score);
    }
  }

  /** Gives up the candidates from this document on, for which the budget does not suffice. */
  private dropFrom(doc: number): void {
    this.terms.kernel.clearFrom(this.candidates, this.terms.bitmapBytes, doc);
  }
}
