import { isIdeograph, isPlain } from './itemMatches.js';
import type { Item, QueryParts, QueryWord } from './parseQuery.js';

const SENTENCE_WORDS = 5;
/** In unspaced scripts a word has about this many ideographs, or this many letters or syllables. */
const IDEOGRAPHS_PER_WORD = 1.5;
const LETTERS_PER_WORD = 4;

/** Nobody expects a page to have every word of it. */
export function isSentence(query: QueryParts): boolean {
  return plainWordCount(query) >= SENTENCE_WORDS || query.clauses.some(([item]) => item.isValue);
}

function plainWordCount({ clauses }: QueryParts): number {
  const shareOf = ({ form, isUnspaced }: QueryWord): number =>
    isUnspaced ? 1 / (isIdeograph(form) ? IDEOGRAPHS_PER_WORD : LETTERS_PER_WORD) : 0;
  const countOf = ({ words }: Item): number =>
    Math.max(
      1,
      words.reduce((sum, word) => sum + shareOf(word), 0),
    );
  return clauses.reduce((sum, [item]) => sum + (isPlain(item) ? countOf(item) : 0), 0);
}
