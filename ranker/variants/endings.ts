/** Words of the index that start as the typed one does. */
import { isEnglish, isEverydayEnglish, looseTerms, stemmingLanguage } from '../../common/index.js';
import { isStopForm } from '../query/stopWords.js';
import type { KnownWord } from '../retrieval/SearchIndex.js';
import { likelyLanguages } from './boundaries.js';
import type { Rule } from './Spelling.js';
import { inLanguages, thoseFound, type Vocabulary } from './Vocabulary.js';

const FEW_PAGES = 10;
const SLIP_RATIO = 10;
const READ_WORDS = 40;
const MAX_COMPLETIONS = 5;
const MAX_INFLECTIONS = 10;
const LETTERS = /^[\p{L}\p{M}]+$/u;

/** A short form such as `config` finds what it is short for. A word such as `cart` is short for nothing while pages have it. */
export const completions: Rule = async ({ text, form: typed, pages }, vocabulary) => {
  const form = pages === 0 && CLIPPED_PLURAL.test(typed) ? typed.slice(0, -1) : typed;
  if (pages >= FEW_PAGES || form.length < 3 || !LETTERS.test(form)) return [];
  if (isEverydayEnglish(form) && (pages > 0 || form.length < 4) && !CLIPPED.test(form)) return [];
  // What pages have as an acronym is one.
  if (pages > 0 && (form.length === 3 || /.\p{Lu}/u.test(text))) return [];
  const known = await vocabulary.wordsStartingWith(form, READ_WORDS);
  const stems = new Set(looseTerms(form, 'en'));
  // One more letter makes a slip of the word, which is for the speller.
  const longer = known.filter((word) => {
    const [stem] = looseTerms(word.form, 'en');
    if (word.form.length < form.length + 2 || !LETTERS.test(word.form) || stems.has(stem)) return false;
    return (pages === 0 || isEnglish(word.form)) && stems.add(stem);
  });
  if (pages === 0 && longer.length > 0 && (await isSlip(form, longer[0].pages, vocabulary))) return [];
  return longer.slice(0, MAX_COMPLETIONS).map((word) => ({ text: word.form, isRelated: true, isCompletion: true }));
};

/** `aler` starts `alerts`, but is far likelier to be `alter`. Another last letter, as of `auth` and `auto`, says nothing. */
async function isSlip(form: string, longerPages: number, vocabulary: Vocabulary): Promise<boolean> {
  const near = await vocabulary.wordsNear(form, MAX_COMPLETIONS);
  const isMuchCommoner = ({ pages }: KnownWord): boolean => pages >= longerPages * SLIP_RATIO;
  return near.some(
    (word) =>
      isMuchCommoner(word) &&
      word.form.length >= form.length &&
      word.form.slice(0, -1) !== form.slice(0, -1) &&
      !isStopForm(word.form),
  );
}

/** Short forms that dictionaries have taken up. */
const CLIPPED = /^(?:info|lab|exam|demo|intro|photo|memo|gym|temp|prod|rep|stat|math|tech|sync|max|ref)$/;

const CLIPPED_PLURAL = /^(?:doc|app|spec|repo|config|admin|stat|param|pref|dev|lib|env|perm|cert|dir|var)s$/;

/** These have a thorough stemmer, or no endings. */
const SERVED = /^(?:|en|da|de|es|fi|fr|hu|id|it|lt|nl|no|nb|nn|pt|ro|sv|tr|ru|el|ar|hi|ta|zh|ja|ko|th|lo|km|my|vi)$/;

/** In any other language, words that differ only in their last few letters are taken for forms of one word. */
export const inflections: Rule = async (word, vocabulary) => {
  const { form } = word;
  if (form.length < 3 || !LETTERS.test(form)) return [];
  const unserved = vocabulary.languages.filter((language) => !SERVED.test(language));
  const languages = await likelyLanguages(word, unserved, vocabulary);
  if (languages.length === 0) return [];
  const root = form.slice(0, Math.max(Math.min(form.length, 4), form.length - (form.length > 7 ? 3 : 2)));
  const stemsOf = (each: string): string => languages.map((tag) => looseTerms(each, stemmingLanguage(tag))[0]).join();
  const forms = (await vocabulary.wordsStartingWith(root, READ_WORDS))
    .map((each) => each.form)
    .filter((each) => isInflectionOf(each, form) && stemsOf(each) !== stemsOf(form));
  const found = await thoseFound(forms, (each) =>
    vocabulary.pages(inLanguages({ kind: 'phrase', forms: [each] }, languages)),
  );
  return found.slice(0, MAX_INFLECTIONS).map((text) => ({
    text,
    match: inLanguages({ kind: 'word', word: text }, languages),
    isRelated: true,
  }));
};

/** The longer their common start, the longer their endings may be. */
function isInflectionOf(other: string, form: string): boolean {
  let shared = 0;
  while (shared < form.length && other[shared] === form[shared]) shared++;
  return LETTERS.test(other) && other.length - shared <= Math.min(4, shared - 2);
}
