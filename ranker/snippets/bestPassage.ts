import type { IndexedPage, Passage } from '../../indexer/index.js';
import type { PageText } from '../retrieval/FetchedPage.js';
import type { Occurrences } from '../retrieval/occurrences.js';
import type { IndexQuery } from '../retrieval/SearchIndex.js';
import { addChunkScores, bestChunks, type ChunkWeights } from '../scoring/chunkScores.js';
import { chunkWordWeights } from '../scoring/SectionScorer.js';
import type { QueryMarker } from './QueryMarker.js';

/** A word of the title is about the whole page, so the other words choose the chunk. */
const CHUNK: ChunkWeights = { k1: 0.8, b: 0.2, title: 1, heading: 3, opening: 0.7, linkList: 0.15 };
const IDF_SHIFT = 1.5;
/** As shares of the weight of their words. */
const WORTH = { word: 1, exactForm: 0.25, pair: 0.4, phrase: 3, name: 0.5 };

export const snippetWeights = (query: IndexQuery, { idfs }: PageText): number[] =>
  chunkWordWeights(query, idfs, IDF_SHIFT);

/** The chunk that best covers the query. Undefined if the content has none of it. */
export function bestChunk(text: PageText, query: IndexQuery): number | undefined {
  const { chunks, occurrences } = text;
  const weights = snippetWeights(query, text);
  const ofAll = weights.reduce((sum, weight) => sum + weight, 0) || 1;
  const weightOf = ({ kind, word, nextWord }: Occurrences): number =>
    WORTH[kind] * (word < 0 ? ofAll : nextWord < 0 ? weights[word] : (weights[word] + weights[nextWord]) / 2);
  const scores = new Array<number>(chunks.count).fill(0);
  for (const found of occurrences) addChunkScores(scores, chunks, found, weightOf(found), CHUNK);
  // Where the title has every word, the page as a whole is meant, and its opening says what it is.
  const isAboutQuery = occurrences.every(({ kind, isInTitle }) => isInTitle || kind === 'exactForm' || kind === 'pair');
  if (isAboutQuery && scores[0] > 0) return 0;
  const best = bestChunks(scores, 1).at(0);
  return best !== undefined && scores[best] > 0 ? best : undefined;
}

/** The boilerplate, which is shown only when it is what matched. */
export function matchingBoilerplate(
  text: PageText,
  { language }: IndexedPage,
  marker: QueryMarker,
): Passage | undefined {
  const boilerplate = marker.query.withBoilerplate ? text.boilerplate() : undefined;
  return boilerplate && marker.marks(boilerplate.text, language, 1).length > 0 ? boilerplate : undefined;
}

/** The passage that has the best chunk, or else the page's first. */
export function bestPassage(text: PageText, page: IndexedPage, marker: QueryMarker): Passage | undefined {
  const chunk = bestChunk(text, marker.query);
  if (chunk !== undefined) return text.passage(text.chunks.placeOf(chunk).passage);
  return matchingBoilerplate(text, page, marker) ?? (text.length > 0 ? text.passage(0) : undefined);
}
