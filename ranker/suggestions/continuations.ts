/** How a page goes on from some words: to the end of its title or of a heading, and in its text. */
import { foldCase, stemmingLanguage } from '../../common/index.js';
import { type QueryWord, wordsOf } from '../query/parseQuery.js';
import { isStopForm } from '../query/stopWords.js';
import type { FetchedPage } from '../retrieval/FetchedPage.js';
import { bestPassage } from '../snippets/bestPassage.js';
import type { QueryMarker } from '../snippets/QueryMarker.js';

/** What parts the name of a page from that of its site, or from an aside. */
const DIVIDER = / [-–—|·»] |[:：?？] |[(（[¶#]/;
const MAX_NAME_LENGTH = 60;
const MAX_NAME_WORDS = 6;

export interface Continuation {
  /** From the last of the words on, in lower case. */
  text: string;
  /** A title or heading that begins with the words, one that has them later, or two words of running text. */
  kind: 'name' | 'nameEnd' | 'phrase';
}

export function continuationsIn(fetched: FetchedPage, forms: string[], marker: QueryMarker): Continuation[] {
  const { page, text } = fetched;
  const passage = text && bestPassage(text, page, marker);
  const found: Continuation[] = [];
  const headings = passage?.sections.map(([, , heading]) => heading) ?? [];
  for (const name of [page.title, ...headings].flatMap((each) => each.split(DIVIDER))) {
    const words = wordsOf(name);
    const at = placesOf(forms, words).at(0);
    if (at === undefined || words.length - at > MAX_NAME_WORDS || name.length > MAX_NAME_LENGTH) continue;
    const startsName = words
      .slice(0, at + 1 - forms.length)
      .every(({ form }) => /^[\d.]+$/.test(form) || isStopForm(form));
    const rest = lowerCase(name.slice(words[at].start, words[words.length - 1].end));
    // A full stop ends a sentence, which is no name, and the others would be read as operators.
    if (!/\. |\s-|["“”*]/.test(rest) && !name.endsWith('.'))
      found.push({ text: rest, kind: startsName ? 'name' : 'nameEnd' });
  }
  const knowsStopWords = stemmingLanguage(page.language) === 'en';
  for (const line of passage?.text.split('\n') ?? []) {
    if (!forms.every((form) => /[^a-z]/.test(form) || /[^ -~]/.test(line) || line.toLowerCase().includes(form)))
      continue;
    const words = wordsOf(line);
    for (const at of placesOf(forms, words)) {
      const next = words.at(at + 1);
      if (!next || line.slice(words[at].end, next.start) !== ' ' || isStopForm(next.form)) continue;
      if (!/^\p{L}+$/u.test(next.form) || next.form.length < (knowsStopWords ? 3 : 5)) continue;
      found.push({ text: lowerCase(line.slice(words[at].start, next.end)), kind: 'phrase' });
    }
  }
  return found;
}

/** The lower case of İ is an i with a second dot. */
const lowerCase = (text: string): string => foldCase(text).replaceAll('i\u0307', 'i');

/** The number of the last word of each run with these forms. */
function placesOf(forms: string[], words: QueryWord[]): number[] {
  const endsRun = (at: number): boolean =>
    forms.every((form, step) => words[at + 1 - forms.length + step].form === form);
  return words.flatMap((_, at) => (at + 1 >= forms.length && endsRun(at) ? [at] : []));
}
