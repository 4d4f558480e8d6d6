import { loadLate } from '../platform/loadLate.js';
import { foldAccents } from './folding.js';
import { IRREGULAR_FORMS } from './irregularForms.js';

type Stem = (word: string) => string;

/** Stemmers are loaded on first use, since most indexes need one and the crawler needs none. */
function lazily(load: () => Stem): Stem {
  let stem: Stem | undefined;
  return (word) => (stem ??= load())(word);
}

const porter = lazily(() => loadLate<{ stemmer: Stem }>('porter-stemmer').stemmer);
const orama = (name: string): Stem => lazily(() => loadLate<{ stemmer: Stem }>(`@orama/stemmers/${name}`).stemmer);

const snowball = (name: string): Stem =>
  lazily(() => {
    const stemmer = loadLate<{ newStemmer(name: string): { stem: Stem } }>('snowball-stemmers').newStemmer(name);
    return (word) => stemmer.stem(word);
  });

const polish = lazily(() => {
  const stemmer = new (loadLate<new () => { stemWord: Stem }>('@nlpjs/lang-pl/src/stemmer-pl.js'))();
  // Its rules are written without accents.
  return (word) => stemmer.stemWord(foldAccents(word));
});

/** Languages that go by the stemmer of another. */
const SAME_STEMMER: Partial<Record<string, string>> = { nb: 'no', nn: 'no', hr: 'sr', bs: 'sr' };

/** Languages that share the Latin script, and their stemmers. */
const BY_LANGUAGE: Record<string, Stem> = {
  ca: snowball('catalan'),
  cs: snowball('czech'),
  da: orama('danish'),
  de: orama('german'),
  es: orama('spanish'),
  eu: snowball('basque'),
  fi: orama('finnish'),
  fr: orama('french'),
  hu: orama('hungarian'),
  id: orama('indonesian'),
  it: orama('italian'),
  lt: orama('lithuanian'),
  nl: orama('dutch'),
  no: orama('norwegian'),
  pl: polish,
  pt: orama('portuguese'),
  ro: orama('romanian'),
  sl: snowball('slovene'),
  sr: orama('serbian'),
  sv: orama('swedish'),
  tr: orama('turkish'),
};

/** In these scripts the word itself chooses the stemmer, whatever page it is on. */
const BY_SCRIPT = [
  { language: 'ru', stem: orama('russian'), letters: /^[\p{sc=Cyrillic}\p{M}]+$/u },
  { language: 'el', stem: orama('greek'), letters: /^[\p{sc=Greek}\p{M}]+$/u },
  { language: 'ar', stem: orama('arabic'), letters: /^(?:(?=\P{N})\p{scx=Arabic})+$/u },
  { language: 'hi', stem: orama('indian'), letters: /^(?:(?=\P{N})\p{scx=Devanagari})+$/u },
  { language: 'ta', stem: orama('tamil'), letters: /^(?:(?=\P{N})\p{scx=Tamil})+$/u },
];

export const PLAIN_WORD = /^[a-z]+$/;
const NOT_A_LETTER = /[\d_]/;
/** The Porter stemmer is slow, and changes no word that ends in another way. */
const PORTER_ENDING = /(?:[eisy]|ed|ng|[alu]l|[eo]r|o[nu]|sm|ic|nt)$/;
const LATIN_WORD = /^[\p{sc=Latin}\p{M}]+$/u;
const MAX_STEMMED_LENGTH = 48;

function englishStem(word: string): string {
  return PORTER_ENDING.test(word.slice(-2)) ? porter(word) : word;
}

/** The language comes last, so that a word's stems in all languages lie together in an index. */
const stemTerm = (stem: string, language: string): string => `+${stem}:${language}`;

/** Undefined for any other kind of term. */
export function readStemTerm(term: string): { stem: string; language: string } | undefined {
  return term.startsWith('+') ? { stem: term.slice(1, -3), language: term.slice(-2) } : undefined;
}

/** Whose stemmer takes the Latin words of a page in this language. Latin words amid other scripts are mostly English. */
export function stemmingLanguage(languageTag: string): string {
  const [own] = languageTag.split('-', 1);
  const language = (Object.hasOwn(SAME_STEMMER, own) && SAME_STEMMER[own]) || own;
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
    ? { language: latinLanguage, stem: BY_LANGUAGE[latinLanguage] }
    : BY_SCRIPT.find(({ letters }) => letters.test(plain));
  if (!choice) return [];
  const { stem } = choice;
  const termOf = (spelling: string): string => stemTerm(foldAccents(stem(spelling) || spelling), choice.language);
  return isLatin && word !== plain ? [...new Set([termOf(word), termOf(plain)])] : [termOf(plain)];
}
