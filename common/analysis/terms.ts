import { foldAccents, foldCase } from './folding.js';
import { stemsOf } from './stemmers.js';
import { wordParts } from './wordParts.js';

/** Raise this when the same text gives other terms. Indexes are then built anew. */
export const ANALYZER_VERSION = 1;

export const EXACT_MARK = '=';
/** Most words are such, and need neither folding nor splitting. */
const PLAIN_ASCII_WORD = /^[A-Za-z][a-z]*$/;

/** The term for one form of a word, as `foldWord` gives it. */
export function exactTerm(form: string): string {
  return EXACT_MARK + form;
}

/** The terms that a word shares with its other forms. A word that has no stem stands for itself. */
export function looseTerms(surface: string, latinLanguage: string): string[] {
  const word = foldCase(surface);
  const stems = stemsOf(word, latinLanguage);
  return stems.length > 0 ? stems : [exactTerm(foldAccents(word))];
}

/** All that a token is indexed under: first its exact form, then its stem and those of its parts. */
export function termsOf(surface: string, latinLanguage: string): string[] {
  if (PLAIN_ASCII_WORD.test(surface)) {
    const word = surface.toLowerCase();
    return [exactTerm(word), ...stemsOf(word, latinLanguage)];
  }
  const terms = [exactTerm(foldAccents(foldCase(surface))), ...looseTerms(surface, latinLanguage)];
  for (const part of wordParts(surface)) terms.push(...looseTerms(part, latinLanguage));
  return [...new Set(terms)];
}
