import { asExclusions, type Item, MAX_PLAIN_WORDS, MAX_PREFIXES } from '../query/parseQuery.js';
import { asRequired } from '../query/pastedMessage.js';
import type { Omission } from '../retrieval/SearchIndex.js';
import type { Notice } from './api.js';
import type { Intent } from './intent.js';
import type { Retrieved } from './retrieve.js';

/** A message names this many words at most. */
const NAMED_WORDS = 5;

/** Every way in which the search was not for just what was typed. Nothing may be reread or left out without one. */
export function noticesOf(
  text: string,
  { parsed, newest }: Intent,
  { query, omissions, unquoted = [], lacksMeaning }: Retrieved,
): Notice[] {
  const notices: Notice[] = [];
  const add = (kind: Notice['kind'], words: string[], say: (list: string) => string, alternative?: string): void => {
    if (words.length > 0) notices.push({ kind, message: say(listOf(words)), words, alternative });
  };
  const addHyphens = (kind: Notice['kind'], items: Item[], reason: string): void => {
    if (items.length === 0) return;
    const say = (list: string): string => `Searched for ${list} instead of excluding, since ${reason}.`;
    add(kind, items.map(withHyphen), say, asExclusions(text, items));
  };
  addHyphens('option', parsed.options, 'pages write that as an option');
  addHyphens('negativeNumber', parsed.negativeNumbers, 'that reads as a negative number');
  for (const { text: start, variants } of parsed.clauses.flat().flatMap(({ words }) => words)) {
    const longer = variants?.flatMap(({ completion }) => completion ?? []) ?? [];
    if (longer.length === 0) continue;
    add(
      'longerWords',
      [start],
      (list) => `Also searched for ${listOf(longer)}. For ${list} alone, put it in quotation marks.`,
    );
  }
  add(
    'pastedMessage',
    unquoted.map((item) => item.text),
    (list) => `This reads as a pasted message, so results may lack ${list}.`,
    asRequired(text, unquoted),
  );
  if (parsed.clauses.length === 0)
    add(
      'onlyExclusions',
      parsed.excluded.map(withHyphen),
      (list) => `Add a word to search for: ${list} can only exclude.`,
    );
  add(
    'wordsLeftOut',
    parsed.wordsLeftOut,
    (list) => `A query takes ${MAX_PLAIN_WORDS} plain words. Left out: ${list}.`,
  );
  add(
    'prefixesLeftOut',
    parsed.prefixesLeftOut,
    (list) => `A query takes ${MAX_PREFIXES} prefixes. Taken as whole words: ${list}.`,
  );
  add(
    'newest',
    newest ? [newest] : [],
    (list) => `Took ${list} to mean the newest first. Put it in quotes to search for it.`,
  );
  for (const { prefix, kept } of omissions.filter((omission) => omission.kind === 'expansions'))
    add('expansionsLeftOut', [`${prefix}*`], (list) => `${list} stands only for its ${kept} most common words.`);
  const unscored = [...(query.unscored ?? []), ...omissions.flatMap((omission) => unscoredBy(omission, query.words))];
  add(
    'wordsUnscored',
    unscored,
    (list) => `The query is too long to rank by every word. Matched, but not scored: ${list}.`,
  );
  // The cause may name the server's files, so it goes to the owner's log instead.
  if (lacksMeaning)
    notices.push({
      kind: 'wordsAlone',
      message: 'Search by meaning is unavailable just now, so these results are by words alone.',
      words: [],
    });
  return notices;
}

const withHyphen = ({ text }: Item): string => `-${text}`;

function unscoredBy(omission: Omission, words: Retrieved['query']['words']): string[] {
  return omission.kind === 'scores' ? omission.words.map((number) => words[number].word) : [];
}

function listOf(words: string[]): string {
  const named = words.slice(0, NAMED_WORDS).map((word) => `“${word}”`);
  return named.join(', ') + (words.length > NAMED_WORDS ? ` and ${words.length - NAMED_WORDS} more` : '');
}
