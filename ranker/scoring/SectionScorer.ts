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
  return words.map(({ weight, isStopWord }, word) => weight * (idfs[word] + (isStopWord ? 0 : idfShift)));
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
  private readonly scale: number;

  constructor(query: IndexQuery, texts: PageText[], weights: Weights) {
    this.weights = weights.sections;
    const { shortPage, idfShift } = this.weights;
    const shares = texts.map(({ chunks }) => Math.max(0, 1 - shortPage / chunks.totalLength));
    this.longShare = shares.reduce((sum, share) => sum + share, 0) / (shares.length || 1);
    this.wordWeights = texts.length > 0 ? chunkWordWeights(query, texts[0].idfs, idfShift) : [];
    this.scale = sectionWeight(query, this.weights) * this.longShare;
  }

  score({ text, pageRank }: FetchedPage): number {
    return text && this.scale > 0 ? this.sumOf(text, pageRank, text.occurrences).score : 0;
  }

  /** The parts of `score`. */
  explain({ text, pageRank }: FetchedPage): SectionScore {
    const parts: SectionScore = { words: this.wordWeights.map(() => 0), proximity: 0 };
    if (!text || this.scale === 0) return parts;
    const { best } = this.sumOf(text, pageRank, text.occurrences);
    for (const found of text.occurrences) {
      const { score } = this.sumOf(text, pageRank, [found], best);
      if (found.kind === 'pair') parts.proximity += score;
      else if (score > 0) parts.words[found.word] += score;
    }
    return parts;
  }

  /** The weighted mean of the best chunks, so that a short page loses nothing by having few. */
  private sumOf(
    { chunks }: PageText,
    pageRank: number,
    all: Occurrences[],
    chosen?: number[],
  ): { score: number; best: number[] } {
    const { weights } = this;
    const scores = new Array<number>(chunks.count).fill(0);
    let everywhere = 0;
    for (const found of all) {
      const weight = this.weightOf(found);
      if (weight > 0) everywhere += addChunkScores(scores, chunks, found, weight, weights.chunk);
    }
    const best = chosen ?? bestChunks(scores, weights.best.length);
    let [sum, shares] = [0, 0];
    best.forEach((chunk, at) => {
      sum += weights.best[at] * scores[chunk];
      shares += weights.best[at];
    });
    // Among thousands of chunks, some have the words together by chance.
    const chance = Math.min(1, weights.manyChunks / chunks.count) ** weights.chanceExponent;
    const standing = 1 + weights.pageRank * (saturate(pageRank, 1) - 0.5);
    return { score: this.scale * chance * standing * (everywhere + sum / (shares || 1)), best };
  }

  private weightOf({ kind, word, nextWord }: Occurrences): number {
    const { wordWeights, weights } = this;
    if (kind === 'pair') return (weights.pair * (wordWeights[word] + wordWeights[nextWord])) / 2;
    return kind === 'word' ? wordWeights[word] : kind === 'exactForm' ? wordWeights[word] * weights.exactForm : 0;
  }
}
