import { type FieldName, FIELDS } from '../../indexer/index.js';
import type { ClauseScores } from '../retrieval/FetchedPage.js';
import { saturate } from '../scoring/FieldModel.js';
import type * as plans from '../scoring/ScoringPlan.js';
import type { Weights } from '../scoring/weights.js';
import type { Address, SearchKernel } from './kernel/SearchKernel.js';
import type { Bitmap, SegmentTerms } from './SegmentTerms.js';
import type { TermGroup } from './TermFinder.js';
import type { TermSet } from './TermSet.js';

type WordClause = plans.WordClause<TermGroup>;
type PairClause = plans.PairClause<TermGroup>;

/** Bounds are raised by this factor, so that rounding can never put one below a real score. */
export const SLACK = 1 + 1e-9;
const PRUNED = -1;
/** The segment in which the budget runs out may still spend this much, so that its candidates are scored in full. */
const OVERDRAFT = 1 << 20;

export interface OpenWord {
  clause: WordClause;
  set: TermSet;
}

export interface OpenPair {
  clause: PairClause;
  first: TermSet;
  second: TermSet;
}

/** Scores the documents of one segment. Both ways of doing so add the same numbers in the same order. */
export class PageScorer {
  readonly words: OpenWord[] = [];
  readonly pairs: OpenPair[] = [];
  readonly weights: Weights;
  /** No document scores as much. */
  readonly highestScore: number;
  private readonly kernel: SearchKernel;
  private readonly pageRanks: Address;

  constructor(
    private readonly plan: plans.ScoringPlan<TermGroup>,
    private readonly terms: SegmentTerms,
  ) {
    this.weights = terms.corpus.weights;
    this.kernel = terms.kernel;
    this.pageRanks = terms.corpus.postings.columnsOf(terms.segment).pageRanks;
    let weights = plan.rankWeight;
    for (const clause of plan.words) {
      const set = terms.open(clause.group, clause.zone);
      if (!set) continue;
      this.words.push({ clause, set });
      weights += clause.weight;
    }
    for (const clause of plan.pairs) {
      const first = terms.open(clause.first, clause.zone);
      const second = terms.open(clause.second, clause.zone);
      if (!first || !second) continue;
      this.pairs.push({ clause, first, second });
      weights += clause.weight;
    }
    this.highestScore = weights * SLACK;
  }

  /** Whether there are so many candidates that some must lack one of the words. */
  mayLackWords(candidates: number): boolean {
    return this.words.some(
      ({ clause, set }) =>
        clause.zone === 'text' && clause.exactShare < 1 && clause.word !== undefined && set.cost < candidates,
    );
  }

  /** The most that a document can score with no other clauses than these. */
  boundOf(words: OpenWord[]): number {
    let bound = this.plan.rankWeight;
    const { models } = this.terms.corpus;
    for (const { clause } of words) bound += wordScore(clause, models[clause.zone].highestFrequency);
    for (const { clause, first, second } of this.pairs) {
      if (words.some(({ set }) => set === first) && words.some(({ set }) => set === second)) bound += clause.weight;
    }
    return bound * SLACK;
  }

  score(doc: number): number {
    let score = this.rankScore(this.pageRankOf(doc));
    for (const { clause, set } of this.words) score += wordScore(clause, this.kernel.frequencyOf(set.address, doc));
    for (const pair of this.pairs) score += this.proximityScore(pair, doc, this.ceilingOf(pair, doc));
    return score;
  }

  /** Has the kernel work out each candidate's score without proximity, and the most that this can add. False if there is none. */
  estimate(candidates: Bitmap): boolean {
    const { kernel, terms, weights } = this;
    const { midpoint } = weights.pageRank;
    kernel.startStep();
    if (!kernel.startEstimates(candidates, terms.bitmapBytes, this.pageRanks, this.plan.rankWeight, midpoint))
      return false;
    // The heaviest words come first, so a spent budget leaves out the least.
    for (const { clause, set } of this.words) {
      if (terms.settle() > -OVERDRAFT) kernel.addWord(set.address, clause.weight, clause.k1);
    }
    for (const { clause, first, second } of this.pairs) {
      if (terms.settle() > -OVERDRAFT)
        kernel.addProximityBound(first.address, second.address, clause.weight, weights.proximity.k1);
    }
    terms.settle();
    return true;
  }

  /** The whole score from an estimate, or PRUNED as soon as it is sure to fall short of the threshold. */
  withProximity(doc: number, estimate: number, proximityBound: number, threshold: number): number {
    if (proximityBound === 0) return estimate;
    const needed = threshold / SLACK;
    let score = estimate;
    let boundLeft = proximityBound;
    for (const pair of this.pairs) {
      const ceiling = this.ceilingOf(pair, doc);
      if (ceiling === 0) continue;
      score += this.proximityScore(pair, doc, ceiling);
      boundLeft -= this.pairScore(pair.clause, ceiling);
      if (score + boundLeft < needed) return PRUNED;
    }
    return score;
  }

  /** The parts of `score`. */
  clauseScores(doc: number): ClauseScores {
    const { kernel } = this;
    const words: ClauseScores['words'] = [];
    for (const { clause, set } of this.words) {
      const frequency = kernel.frequencyOf(set.address, doc);
      if (frequency === 0) continue;
      const frequencies = (clause.zone === 'text' ? FIELDS : [])
        .map((name, field): [FieldName, number] => [name, kernel.frequencyInField(set.address, doc, field)])
        .filter(([, share]) => share > 0);
      words.push({ clause, score: wordScore(clause, frequency), frequencies });
    }
    const proximity = this.pairs.reduce(
      (sum, pair) => sum + this.proximityScore(pair, doc, this.ceilingOf(pair, doc)),
      0,
    );
    const value = this.pageRankOf(doc);
    return { words, proximity, pageRank: { value, score: this.rankScore(value) } };
  }

  /** Of a document that has both words. */
  pairFrequency({ clause, first, second }: OpenPair, doc: number): number {
    const { window, nearness } = this.weights.proximity;
    return this.kernel.pairFrequency(first.address, second.address, doc, clause.distance, window, nearness);
  }

  private ceilingOf({ first, second }: OpenPair, doc: number): number {
    return this.kernel.pairCeiling(first.address, second.address, doc);
  }

  private proximityScore(pair: OpenPair, doc: number, ceiling: number): number {
    return ceiling === 0 ? 0 : this.pairScore(pair.clause, Math.min(this.pairFrequency(pair, doc), ceiling));
  }

  private pairScore(clause: PairClause, frequency: number): number {
    return clause.weight * saturate(frequency, this.weights.proximity.k1);
  }

  private pageRankOf(doc: number): number {
    return this.terms.corpus.pageRankOf(this.terms.segment, doc);
  }

  private rankScore(rank: number): number {
    return this.plan.rankWeight * saturate(rank, this.weights.pageRank.midpoint);
  }
}

function wordScore(clause: WordClause, frequency: number): number {
  return clause.weight * saturate(frequency, clause.k1);
}
