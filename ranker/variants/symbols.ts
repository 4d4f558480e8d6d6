import { isSymbol, namedSymbol, SymbolFinder, Tokenizer } from '../../common/index.js';
import type { Item, QueryWord } from '../query/parseQuery.js';
import { isStopWord } from '../query/stopWords.js';
import type { VariantFinder } from './VariantFinder.js';

const MAX_SYMBOLS = 4;
const OPERATOR = /^(?:opera[td]|symbol|sign$|syntax$|операт)/;
/** A page that names a symbol is about it, and one that uses it is not. */
const NAMED_WEIGHT = 1.5;
/** Among several words a symbol is as likely to be the searcher's own punctuation. */
const ASIDE_WEIGHT = 0.3;

const tokenizer = new Tokenizer();
const symbolFinder = new SymbolFinder();

/** Those that stand alone, in brackets or quotation marks, or straight after `operator`. */
function symbolsIn(text: string): QueryWord[] {
  const words: QueryWord[] = [];
  for (const { index, 0: piece } of text.matchAll(/(?<=^|\s|operator)[^\s\p{L}\p{N}]{1,7}(?=\s|$)/gu)) {
    if (/^-["“]/.test(piece)) continue;
    tokenizer.reset(piece);
    symbolFinder.reset(tokenizer.units, 0, piece.length, false);
    for (const { text: form, start: at } of symbolFinder.between(0, piece.length)) {
      const start = index + at;
      words.push({ text: form, form, start, end: start + form.length, isUnspaced: false, followsApostrophe: false });
    }
  }
  return words.slice(0, MAX_SYMBOLS);
}

export const mayHaveSymbols = (text: string): boolean => /[^\p{L}\p{N}\s](?:\s|$)/u.test(text);

/**
 * Adds the query's symbols, if the index has them. One that is asked for alone or with one word is required like a
 * word. Any other only adds to the score, since `Settings -> Network` asks for no arrow.
 */
export async function addSymbols(text: string, clauses: Item[][], finder: VariantFinder): Promise<void> {
  const words = clauses.flat().flatMap((item) => item.words);
  const subjects = words.filter((word) => !isStopWord(word) && !isSymbol(word.form));
  const isCalledOne = words.some(({ form }) => OPERATOR.test(form));
  for (const symbol of symbolsIn(text)) {
    const { form } = symbol;
    const isPunctuation = words.length > 0 && !isCalledOne && (form.length === 1 || /^(?:[?!]+|\.+|--)$/.test(form));
    if (isPunctuation || !(await finder.hasSymbol(form))) continue;
    const named = { word: namedSymbol(form), weight: NAMED_WEIGHT, kind: 'word' as const };
    if (subjects.length === 0 || words.length <= (isCalledOne ? 3 : 1)) {
      clauses.push([{ text: form, words: [{ ...symbol, variants: [{ words: [named] }] }] }]);
    } else {
      const aside = { words: [{ word: form, weight: ASIDE_WEIGHT, kind: 'word' as const }] };
      subjects[0].variants = [...(subjects[0].variants ?? []), aside];
    }
  }
}
