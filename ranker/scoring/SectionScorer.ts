import type { FetchedPage, PageText } from '../retrieval/FetchedPage.js';
import type { Occurrences } from '../retrieval/occurrences.js';
import type { IndexQuery } from '../retrieval/SearchIndex.js';
import { addChunkScores, bestChunks } from './chunkScores.js';
import { saturate } from './FieldModel.js';
import type { Weights } from './weights.js';

/** What a page's best sections add to its score. */
export interface SectionScore {
  /** By the numbers of the query's words. */
  words: number[];
  proximity: number;
}

/** How much each word of a query tells chunks apart. Fewer chunks than pages have a word, which evens out the weights. */
export function chunkWordWeights({ words }: IndexQuery, idfs: readonly number[], idfShift: number): number[] {
  return words.map(({ weight, isStopWord, standsFor }, word) => {
    // A rare variant of a common word says no more than that word.
    const idf = Math.min(idfs[word], idfs[standsFor ?? word]);
    return weight * (idf + (isStopWord ? 0 : idfShift));
  });
}

/** How much sections count for a query. With one word, no section can have more of it than its page. */
export function sectionWeight({ words, isSentence }: IndexQuery, { byWords, sentence }: Weights['sections']): number {
  const count = words.filter(({ weight, isStopWord }) => weight >= 1 && !isStopWord).length;
  return count < 2 ? 0 : isSentence ? sentence : byWords[Math.min(count - 2, byWords.length - 1)];
}

/** Scores the best candidates of one query by the few chunks of each that answer it best. */
export class SectionScorer {
  /** From 0, where the candidates are so short that each is its own section, towards 1. */
  readonly longShare: number;
  private readonly weights: Weights['sections'];
  private readonly wordWeights: number[];
  private readonly pairWeight: number;
  private readonly scale: number;

  constructor(query: IndexQuery, texts: PageText[], weights: Weights) {
    this.weights = weights.sections;
    const { shortPage, idfShift } = this.weights;
    const shares = texts.map(({ chunks }) => Math.max(0, 1 - shortPage / chunks.totalLength));
    this.longShare = shares.reduce((sum, share) => sum + share, 0) / (shares.length || 1);
    this.wordWeights = texts.length > 0 ? chunkWordWeights(query, texts[0].idfs, idfShift) : [];
    this.pairWeight = query.isMessage ? this.weights.pairInMessage : this.weights.pair;
    this.scale = sectionWeight(query, this.weights) * this.longShare;
  }

  score({ text, pageRank }: FetchedPage): number {
    if (!text || this.scale === 0) return 0;
    const scores = this.chunkScores(text, text.occurrences);
    return this.sumOfBest(scores, bestChunks(scores, this.weights.best.length), pageRank);
  }

  /** The parts of `score`. */
  explain({ text, pageRank }: FetchedPage): SectionScore {
    const parts: SectionScore = { words: this.wordWeights.map(() => 0), proximity: 0 };
    if (!text || this.scale === 0) return parts;
    const best = bestChunks(this.chunkScores(text, text.occurrences), this.weights.best.length);
    for (const found of text.occurrences) {
      const score = this.sumOfBest(this.chunkScores(text, [found]), best, pageRank);
      if (found.kind === 'pair') parts.proximity += score;
      else if (score > 0) parts.words[found.word] += score;
    }
    return parts;
  }

  private chunkScores({ chunks }: PageText, all: Occurrences[]): number[] {
    const scores = new Array<number>(chunks.count).fill(0);
    let everywhere = 0;
    for (const found of all) {
      const weight = this.weightOf(found);
      if (weight > 0) everywhere += addChunkScores(scores, chunks, found, weight, this.weights.chunk);
    }
    for (let chunk = 0; everywhere > 0 && chunk < scores.length; chunk++) scores[chunk] += everywhere;
    return scores;
  }

  /** It is a weighted mean of the best chunks, so a short page loses nothing by having few. */
  private sumOfBest(scores: number[], best: number[], pageRank: number): number {
    const { weights } = this;
    if (best.length === 0) return 0;
    let shares = 0;
    let sum = 0;
    for (let at = 0; at < best.length; at++) {
      shares += weights.best[at];
      sum += weights.best[at] * scores[best[at]];
    }
    // Among thousands of chunks, some have the words together by chance.
    const chance =
      scores.length > weights.manyChunks ? (weights.manyChunks / scores.length) ** weights.chanceExponent : 1;
    const standing = 1 + weights.pageRank * (saturate(pageRank, 1) - 0.5);
    return (this.scale * chance * standing * sum) / shares;
  }

  private weightOf({ kind, word, nextWord }: Occurrences): number {
    const { wordWeights, weights } = this;
    if (kind === 'pair') return (this.pairWeight * (wordWeights[word] + wordWeights[nextWord])) / 2;
    return kind === 'word' ? wordWeights[word] : kind === 'exactForm' ? wordWeights[word] * weights.exactForm : 0;
  }
}
