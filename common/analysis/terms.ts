import { foldAccents, foldCase } from './folding.js';
import { stemsOf } from './stemmers.js';

/** Raise this when the same text gives other terms. Indexes are then built anew. */
export const ANALYZER_VERSION = 2;

export const EXACT_MARK = '=';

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
