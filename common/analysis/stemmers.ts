import { loadLate } from '../platform/loadLate.js';
import { foldAccents } from './folding.js';
import { IRREGULAR_FORMS } from './irregularForms.js';

type Stem = (word: string) => string;

/** Languages that share the Latin script, and the names of their Snowball stemmers. */
const BY_LANGUAGE: Record<string, string> = {
  da: 'danish',
  de: 'german',
  es: 'spanish',
  fi: 'finnish',
  fr: 'french',
  hu: 'hungarian',
  id: 'indonesian',
  it: 'italian',
  lt: 'lithuanian',
  nl: 'dutch',
  no: 'norwegian',
  pt: 'portuguese',
  ro: 'romanian',
  sv: 'swedish',
  tr: 'turkish',
};

/** In these scripts the word itself chooses the stemmer, whatever page it is on. */
const BY_SCRIPT = [
  { language: 'ru', name: 'russian', letters: /^[\p{sc=Cyrillic}\p{M}]+$/u },
  { language: 'el', name: 'greek', letters: /^[\p{sc=Greek}\p{M}]+$/u },
  { language: 'ar', name: 'arabic', letters: /^(?:(?=\P{N})\p{scx=Arabic})+$/u },
  { language: 'hi', name: 'indian', letters: /^(?:(?=\P{N})\p{scx=Devanagari})+$/u },
  { language: 'ta', name: 'tamil', letters: /^(?:(?=\P{N})\p{scx=Tamil})+$/u },
];

export const PLAIN_WORD = /^[a-z]+$/;
const NOT_A_LETTER = /[\d_]/;
/** The Porter stemmer is slow, and changes no word that ends in another way. */
const PORTER_ENDING = /(?:[eisy]|ed|ng|[alu]l|[eo]r|o[nu]|sm|ic|nt)$/;
const LATIN_WORD = /^[\p{sc=Latin}\p{M}]+$/u;
const MAX_STEMMED_LENGTH = 48;

// Stemmers are loaded on first use, since most indexes need one and the crawler needs none.
const loaded = new Map<string, Stem>();

function stemmerOf(name: string): Stem {
  let stem = loaded.get(name);
  if (!stem) {
    stem = loadLate<{ stemmer: Stem }>(name === 'porter' ? 'porter-stemmer' : `@orama/stemmers/${name}`).stemmer;
    loaded.set(name, stem);
  }
  return stem;
}

function englishStem(word: string): string {
  return PORTER_ENDING.test(word.slice(-2)) ? stemmerOf('porter')(word) : word;
}

/** The language comes last, so that a word's stems in all languages lie together in an index. */
const stemTerm = (stem: string, language: string): string => `+${stem}:${language}`;

/** Undefined for any other kind of term. */
export function readStemTerm(term: string): { stem: string; language: string } | undefined {
  return term.startsWith('+') ? { stem: term.slice(1, -3), language: term.slice(-2) } : undefined;
}

/** Whose stemmer takes the Latin words of a page in this language. Latin words amid other scripts are mostly English. */
export function stemmingLanguage(languageTag: string): string {
  const language = /^n[bn]\b/.test(languageTag) ? 'no' : languageTag.split('-', 1)[0];
  return Object.hasOwn(BY_LANGUAGE, language) ? language : 'en';
}

/**
 * The stems of a word from `foldCase`, each as a term; none if no stemmer reads it.
 * An accented word is stemmed with and without its accents, so that typing either finds it.
 */
export function stemsOf(word: string, latinLanguage: string): string[] {
  if (word.length > MAX_STEMMED_LENGTH) return [];
  const isPlain = PLAIN_WORD.test(word);
  if (!isPlain && NOT_A_LETTER.test(word)) return [];
  const plain = isPlain ? word : foldAccents(word);
  const isLatin = isPlain || LATIN_WORD.test(word);
  if (isLatin && latinLanguage === 'en') return [stemTerm(englishStem(IRREGULAR_FORMS.get(plain) ?? plain), 'en')];
  const choice = isLatin
    ? { language: latinLanguage, name: BY_LANGUAGE[latinLanguage] }
    : BY_SCRIPT.find(({ letters }) => letters.test(plain));
  if (!choice) return [];
  const stem = stemmerOf(choice.name);
  const termOf = (spelling: string): string => stemTerm(foldAccents(stem(spelling) || spelling), choice.language);
  return isLatin && word !== plain ? [...new Set([termOf(word), termOf(plain)])] : [termOf(plain)];
}
