/** Pseudo-relevance feedback: pages that use the words of the best results are likely to be on the same subject. */
import QuickLRU from 'quick-lru';
import { foldCase, looseTerms, stemmingLanguage, Tokenizer } from '../../common/index.js';
import { isStopForm } from '../query/stopWords.js';
import type { FetchedPage } from '../retrieval/FetchedPage.js';
import { saturate } from '../scoring/FieldModel.js';
import type { Weights } from '../scoring/weights.js';

const REMEMBERED_WORDS = 50_000;
const TITLE_COUNT = 2;
/** A word of just one of the best pages may be that page's own. */
const LEAST_PAGES = 2;

/** How often a page has each stem, and one spelling of it. */
export type WordCounts = Map<string, { word: string; count: number }>;

export interface FeedbackWord {
  stem: string;
  word: string;
  weight: number;
}

const tokenizer = new Tokenizer();
/** By language. A word that tells nothing has an empty stem. */
const knownStems = new Map<string, QuickLRU<string, string>>();

/** Of a page's title and first passage. */
export function countWords({ page, text }: FetchedPage): WordCounts {
  const language = stemmingLanguage(page.language);
  const stems = knownStems.get(language) ?? new QuickLRU<string, string>({ maxSize: REMEMBERED_WORDS });
  knownStems.set(language, stems);
  const counts: WordCounts = new Map();
  const add = (source: string, count: number): void => {
    for (tokenizer.reset(source); tokenizer.next();) {
      if (tokenizer.isUnspaced) continue;
      const word = tokenizer.surface();
      let stem = stems.get(word);
      if (stem === undefined)
        stems.set(
          word,
          (stem = /^\p{L}{2}/u.test(word) && !isStopForm(foldCase(word)) ? looseTerms(word, language)[0] : ''),
        );
      const known = counts.get(stem);
      if (known) known.count += count;
      else if (stem !== '') counts.set(stem, { word, count });
    }
  };
  add(page.title, TITLE_COUNT);
  if (text && text.length > 0) add(text.passage(0).text, 1);
  return counts;
}

/** The words that the best pages share, the commonest first. Each page counts by the square of its score. */
export function sharedWords(best: { counts: WordCounts; score: number }[], most: number): FeedbackWord[] {
  const shared = new Map<string, FeedbackWord & { pages: number }>();
  for (const { counts, score } of best) {
    for (const [stem, { word, count }] of counts) {
      const entry = shared.get(stem) ?? { stem, word, weight: 0, pages: 0 };
      entry.weight += (score * score * (1 + Math.log(count))) / Math.sqrt(counts.size);
      entry.pages++;
      shared.set(stem, entry);
    }
  }
  return heaviest(
    [...shared.values()].filter(({ pages }) => pages >= LEAST_PAGES),
    most,
  );
}

export const heaviest = (words: FeedbackWord[], most: number): FeedbackWord[] =>
  words.sort((a, b) => b.weight - a.weight).slice(0, most);

/** BM25 of each page for these words, from 0 to 1. */
export function likeness(pages: WordCounts[], words: FeedbackWord[], { k1, b }: Weights['feedback']): number[] {
  const usualSize = pages.reduce((sum, { size }) => sum + size, 0) / pages.length || 1;
  const total = words.reduce((sum, { weight }) => sum + weight, 0) || 1;
  return pages.map((counts) => {
    const length = 1 - b + (b * counts.size) / usualSize;
    return (
      words.reduce((sum, { stem, weight }) => sum + weight * saturate((counts.get(stem)?.count ?? 0) / length, k1), 0) /
      total
    );
  });
}
