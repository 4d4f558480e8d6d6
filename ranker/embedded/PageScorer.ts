import { type Bitmap, DEFAULT_RANK, type FieldName, FIELDS } from '../../indexer/index.js';
import type { ClauseScores } from '../retrieval/FetchedPage.js';
import type { Weights } from '../scoring/weights.js';
import { saturate } from '../scoring/FieldModel.js';
import { pairFrequency } from './proximity.js';
import type * as plans from '../scoring/ScoringPlan.js';
import type { SegmentTerms } from './SegmentTerms.js';
import type { TermGroup } from './TermFinder.js';
import type { Frequencies, TermSet } from './TermSet.js';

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
  private readonly ranks?: Float32Array;

  constructor(
    private readonly plan: plans.ScoringPlan<TermGroup>,
    private readonly terms: SegmentTerms,
  ) {
    this.weights = terms.corpus.weights;
    this.ranks = terms.segment.links?.adjustedRanks;
    for (const clause of plan.words) {
      const set = terms.open(clause.group, clause.zone);
      if (set) this.words.push({ clause, set });
    }
    for (const clause of plan.pairs) {
      const [first, second] = [terms.open(clause.first, clause.zone), terms.open(clause.second, clause.zone)];
      if (first && second) this.pairs.push({ clause, first, second });
    }
    const weights = [...this.words, ...this.pairs].reduce((sum, { clause }) => sum + clause.weight, plan.rankWeight);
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
    for (const { clause, set } of words) bound += wordScore(clause, set.model.highestFrequency);
    for (const { clause, first, second } of this.pairs) {
      if (words.some(({ set }) => set === first) && words.some(({ set }) => set === second)) bound += clause.weight;
    }
    return bound * SLACK;
  }

  score(doc: number): number {
    let score = this.rankScore(this.rankOf(doc));
    for (const { clause, set } of this.words) score += wordScore(clause, set.frequency(doc));
    for (const pair of this.pairs) score += this.proximityScore(pair, doc, ceilingOf(pair, doc));
    return score;
  }

  /**
   * For many candidates at once, word by word, and without reading positions. Gives two numbers at twice each of the
   * documents: its score without proximity, and the most that proximity can add.
   */
  estimate(candidates: Bitmap, docs: Int32Array): Float64Array {
    const { segment, corpus, budget } = this.terms;
    const estimates = corpus.scratch.fractions.take(segment.size * 2);
    this.startEstimates(docs, estimates);
    // The heaviest words come first, so a spent budget leaves out the least.
    for (const { clause, set } of this.words) {
      if (budget.left > -OVERDRAFT) addWord(clause, set.frequencies(candidates, docs.length), estimates);
    }
    for (const { clause, first, second } of this.pairs) {
      if (budget.left <= -OVERDRAFT) break;
      this.addProximityBound(
        clause,
        first.frequencies(candidates, docs.length),
        second.frequencies(candidates, docs.length),
        estimates,
      );
    }
    return estimates;
  }

  /** The whole score from an estimate, or PRUNED as soon as it is sure to fall short of the threshold. */
  withProximity(doc: number, estimate: number, proximityBound: number, threshold: number): number {
    if (proximityBound === 0) return estimate;
    const needed = threshold / SLACK;
    let score = estimate;
    let boundLeft = proximityBound;
    for (const pair of this.pairs) {
      const ceiling = ceilingOf(pair, doc);
      if (ceiling === 0) continue;
      score += this.proximityScore(pair, doc, ceiling);
      boundLeft -= this.pairScore(pair.clause, ceiling);
      if (score + boundLeft < needed) return PRUNED;
    }
    return score;
  }

  /** The parts of `score`. */
  clauseScores(doc: number): ClauseScores {
    const words: ClauseScores['words'] = [];
    for (const { clause, set } of this.words) {
      const frequency = set.frequency(doc);
      if (frequency === 0) continue;
      const byField = clause.zone === 'text' ? set.frequencyByField(doc) : [];
      const frequencies = byField.flatMap((share, field): [FieldName, number][] =>
        share > 0 ? [[FIELDS[field], share]] : [],
      );
      words.push({ clause, score: wordScore(clause, frequency), frequencies });
    }
    const proximity = this.pairs.reduce((sum, pair) => sum + this.proximityScore(pair, doc, ceilingOf(pair, doc)), 0);
    const value = this.rankOf(doc);
    return { words, proximity, pageRank: { value, score: this.rankScore(value) } };
  }

  private startEstimates(docs: Int32Array, estimates: Float64Array): void {
    const { ranks } = this;
    const { rankWeight } = this.plan;
    const { midpoint } = this.weights.pageRank;
    for (let at = 0; at < docs.length; at++) {
      const doc = docs[at];
      estimates[doc * 2] = rankWeight * saturate(ranks ? ranks[doc] : DEFAULT_RANK, midpoint);
      estimates[doc * 2 + 1] = 0;
    }
  }

  private addProximityBound(
    { weight }: PairClause,
    first: Frequencies,
    second: Frequencies,
    estimates: Float64Array,
  ): void {
    const [few, many] = first.length <= second.length ? [first, second] : [second, first];
    if (few.length === 0) return;
    const { k1 } = this.weights.proximity;
    const ofFew = this.terms.corpus.scratch.byDocument(this.terms.segment.size);
    for (let at = 0; at < few.length; at++) ofFew[few.docs[at]] = few.values[at];
    for (let at = 0, { docs, values } = many; at < many.length; at++) {
      const other = ofFew[docs[at]];
      if (other !== 0) estimates[docs[at] * 2 + 1] += weight * saturate(Math.min(other, values[at]), k1);
    }
    for (let at = 0; at < few.length; at++) ofFew[few.docs[at]] = 0;
    this.terms.budget.left -= many.length >> 2;
  }

  private proximityScore({ clause, first, second }: OpenPair, doc: number, ceiling: number): number {
    if (ceiling === 0) return 0;
    const frequency = pairFrequency(first, second, clause.distance, doc, this.weights.proximity);
    return this.pairScore(clause, Math.min(frequency, ceiling));
  }

  private pairScore(clause: PairClause, frequency: number): number {
    return clause.weight * saturate(frequency, this.weights.proximity.k1);
  }

  private rankOf(doc: number): number {
    return this.ranks ? this.ranks[doc] : DEFAULT_RANK;
  }

  private rankScore(rank: number): number {
    return this.plan.rankWeight * saturate(rank, this.weights.pageRank.midpoint);
  }
}

function wordScore(clause: WordClause, frequency: number): number {
  return clause.weight * saturate(frequency, clause.k1);
}

function addWord({ weight, k1 }: WordClause, { docs, values, length }: Frequencies, estimates: Float64Array): void {
  for (let at = 0; at < length; at++) estimates[docs[at] * 2] += weight * saturate(values[at], k1);
}

/** The frequency of a pair is held to the lesser of those of its words. */
function ceilingOf({ first, second }: OpenPair, doc: number): number {
  return first.has(doc) && second.has(doc) ? Math.min(first.frequency(doc), second.frequency(doc)) : 0;
}
