import { DEFAULT_RANK, FIELDS, NO_MORE_DOCS, type Segment } from '../../indexer/index.js';
import type { Explanation, ScoredWord, ScoreSource } from '../SearchIndex.js';
import type { Weights } from '../weights.js';
import { highestRank } from './Corpus.js';
import { saturate } from './FieldModel.js';
import { pairFrequency } from './proximity.js';
import type { PairClause, ScoringPlan, WordClause } from './ScoringPlan.js';
import type { SegmentTerms } from './SegmentTerms.js';
import type { TermSet } from './TermSet.js';

/** Bounds are raised by this factor, so that rounding can never put one below a real score. */
const SLACK = 1 + 1e-9;
export const HOPELESS = -1;

export interface OpenWord {
  clause: WordClause;
  set: TermSet;
  /** In the current window: the most that it can add, that all later words can, and that it can with its pairs. */
  bound: number;
  laterBound: number;
  sharedBound: number;
}

export interface OpenPair {
  clause: PairClause;
  first: TermSet;
  second: TermSet;
  /** For the current document: the lesser frequency of the two words, which that of the pair is held to. */
  ceiling: number;
}

/** Scores the documents of one segment, in rising order, and knows which of them are not worth scoring. */
export class PageScorer {
  readonly words: OpenWord[] = [];
  readonly pairs: OpenPair[] = [];
  private readonly weights: Weights;
  private readonly segment: Segment;
  private readonly ranks?: Float32Array;
  /** The words in rising order of `sharedBound`. A page needs one from `firstEssential` on to reach the threshold. */
  private readonly byBound: OpenWord[];
  private firstEssential = 0;
  private rankBound = 0;
  private pairsBound = 0;
  /** The most that a page with none of the essential words can score. */
  private inessentialBound = 0;

  constructor(
    private readonly plan: ScoringPlan,
    terms: SegmentTerms,
  ) {
    this.weights = terms.corpus.weights;
    this.segment = terms.segment;
    this.ranks = terms.segment.links?.standings;
    for (const clause of plan.words) {
      const set = terms.open(clause.group, clause.zone);
      if (set) this.words.push({ clause, set, bound: 0, laterBound: 0, sharedBound: 0 });
    }
    for (const clause of plan.pairs) {
      const [first, second] = [terms.open(clause.first, clause.zone), terms.open(clause.second, clause.zone)];
      if (first && second) this.pairs.push({ clause, first, second, ceiling: 0 });
    }
    this.byBound = [...this.words];
  }

  /** Works out the bounds for the documents from `start` up to `end`, which lie in one window. */
  enterWindow(start: number, end: number): void {
    let later = 0;
    for (let at = this.words.length - 1; at >= 0; at--) {
      const word = this.words[at];
      word.sharedBound = word.bound = wordScore(word.clause, word.set.frequencyBound(start, end));
      word.laterBound = later;
      later += word.bound;
    }
    this.pairsBound = 0;
    for (const { clause, first, second } of this.pairs) {
      const bound = this.pairScore(
        clause,
        Math.min(first.frequencyBound(start, end), second.frequencyBound(start, end)),
      );
      const rarer = first.cost <= second.cost ? first : second;
      (this.words.find(({ set }) => set === rarer) as OpenWord).sharedBound += bound;
      this.pairsBound += bound;
    }
    this.byBound.sort((a, b) => a.sharedBound - b.sharedBound);
    this.inessentialBound = this.rankBound = this.rankScore(highestRank(this.segment, start));
    this.firstEssential = 0;
  }

  /** No document of the window from `target` up to the result can reach the threshold, which never falls. */
  firstCompetitive(target: number, threshold: number): number {
    if (this.rankBound * SLACK >= threshold) return target;
    const { byBound } = this;
    for (; this.firstEssential < byBound.length; this.firstEssential++) {
      const widened = this.inessentialBound + byBound[this.firstEssential].sharedBound;
      if (widened * SLACK >= threshold) break;
      this.inessentialBound = widened;
    }
    let least = NO_MORE_DOCS;
    for (let at = byBound.length - 1; at >= this.firstEssential && least > target; at--) {
      least = Math.min(least, byBound[at].set.seek(target));
    }
    return least;
  }

  /** The document's score, or HOPELESS as soon as it is sure to fall short of the threshold. */
  score(doc: number, threshold: number): number {
    const needed = threshold / SLACK;
    let score = this.rankScore(this.rankOf(doc));
    for (const { clause, set, laterBound } of this.words) {
      score += wordScore(clause, set.frequency(doc));
      if (score + laterBound + this.pairsBound < needed) return HOPELESS;
    }
    let hope = 0;
    for (const pair of this.pairs) {
      pair.ceiling = Math.min(pair.first.frequency(doc), pair.second.frequency(doc));
      hope += this.pairScore(pair.clause, pair.ceiling);
    }
    for (const pair of this.pairs) {
      if (pair.ceiling === 0) continue;
      if (score + hope < needed) return HOPELESS;
      hope -= this.pairScore(pair.clause, pair.ceiling);
      score += this.meetingScore(pair, doc);
    }
    return score;
  }

  /** A word's score is shared out among the fields by what each adds to its frequency. */
  explain(doc: number, queryWords: ScoredWord[]): Explanation {
    const words = queryWords.map(({ word }): Explanation['words'][number] => ({
      word,
      score: 0,
      fields: {},
      exactForm: 0,
    }));
    let wholeName = 0;
    for (const { clause, set } of this.words) {
      const frequency = set.frequency(doc);
      if (frequency === 0) continue;
      const score = wordScore(clause, frequency);
      if (clause.word === undefined) {
        wholeName += score;
        continue;
      }
      const entry = words[clause.word];
      entry.score += score;
      entry.exactForm += score * clause.exactShare;
      set.frequencyByField(doc).forEach((share, field) => {
        const source: ScoreSource = {
          text: FIELDS[field],
          links: 'linkText' as const,
          furniture: 'furniture' as const,
        }[clause.zone];
        if (share > 0) entry.fields[source] = (entry.fields[source] ?? 0) + (score * share) / frequency;
      });
    }
    const proximity = this.pairs.reduce((sum, pair) => sum + this.meetingScore(pair, doc), 0);
    const value = this.rankOf(doc);
    return { words, proximity, wholeName, pageRank: { value, score: this.rankScore(value) } };
  }

  private meetingScore({ clause, first, second }: OpenPair, doc: number): number {
    const ceiling = Math.min(first.frequency(doc), second.frequency(doc));
    if (ceiling === 0) return 0;
    const frequency = pairFrequency(first, second, clause.distance, doc, this.weights.proximity);
    return this.pairScore(clause, Math.min(frequency, ceiling));
  }

  private pairScore(clause: PairClause, frequency: number): number {
    return clause.weight * saturate(frequency, this.weights.proximity.saturation);
  }

  private rankOf(doc: number): number {
    return this.ranks ? this.ranks[doc] : DEFAULT_RANK;
  }

  private rankScore(rank: number): number {
    return this.plan.rankWeight * saturate(rank, this.weights.pageRank.midpoint);
  }
}

function wordScore(clause: WordClause, frequency: number): number {
  return clause.weight * saturate(frequency, clause.saturation);
}
