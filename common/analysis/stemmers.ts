import { loadLate } from '../loadLate.js';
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

const LATIN_WORD = /^[\p{sc=Latin}\p{M}]+$/u;
const MAX_STEMMED_LENGTH = 48;

// Stemmers are loaded on first use, since most indexes need one and the crawler needs none.
const loaded = new Map<string, Stem>();

function stemmerIn(module: string): Stem {
  let stem = loaded.get(module);
  if (!stem) loaded.set(module, (stem = loadLate<{ stemmer: Stem }>(module).stemmer));
  return stem;
}

/** Whose stemmer takes the Latin words of a page in this language. Latin words amid other scripts are mostly English. */
export function stemmingLanguage(languageTag: string): string {
  const language = /^n[bn]\b/.test(languageTag) ? 'no' : languageTag.split('-', 1)[0];
  return Object.hasOwn(BY_LANGUAGE, language) ? language : 'en';
}

/**
 * The stems of a word from `foldCase`, each as `language:stem`; none if no stemmer reads it.
 * An accented word is stemmed with and without its accents, so that typing either finds it.
 */
export function stemsOf(word: string, latinLanguage: string): string[] {
  if (word.length > MAX_STEMMED_LENGTH) return [];
  const plain = foldAccents(word);
  const isLatin = LATIN_WORD.test(word);
  if (isLatin && latinLanguage === 'en') {
    return [`en:${stemmerIn('porter-stemmer')(IRREGULAR_FORMS.get(plain) ?? plain)}`];
  }
  const choice = isLatin
    ? { language: latinLanguage, name: BY_LANGUAGE[latinLanguage] }
    : BY_SCRIPT.find(({ letters }) => letters.test(plain));
  if (!choice) return [];
  const stem = stemmerIn(`@orama/stemmers/${choice.name}`);
  const spellings = isLatin && word !== plain ? [word, plain] : [plain];
  return [...new Set(spellings.map((spelling) => `${choice.language}:${foldAccents(stem(spelling) || spelling)}`))];
}
