import type { Match } from '../retrieval/SearchIndex.js';
import type { Vocabulary } from './Vocabulary.js';

/** Something that pages may have written for what was typed. A rule proposes it, and the index confirms it. */
export interface Spelling {
  /** Its words, with spaces between them. */
  text: string;
  /** Default: those words in a row. */
  match?: Match;
  /** What some page must have for it to count. Default: its match. */
  evidence?: Match;
  /** On fewer pages than this it is taken for chance. */
  leastPages?: number;
  /** It is also taken for chance unless far more pages have it than have this, which chance makes just as often. */
  byChance?: Match;
  /** It is not the same word, but one that is built on it. */
  isRelated?: boolean;
  isCompletion?: boolean;
  isSplit?: boolean;
  /** The index has no accents, so a page is read to see that it writes the word with this. */
  writtenWith?: RegExp;
}

/** A word, or a run of unspaced characters, as a rule sees it. */
export interface TypedWord {
  text: string;
  /** In lower case, with its accents. */
  lower: string;
  form: string;
  /** How many pages have it, in any form. */
  pages: number;
}

export type Rule = (word: TypedWord, vocabulary: Vocabulary) => Spelling[] | Promise<Spelling[]>;

const MAX_WORDS = 32;

export type Change = [pattern: RegExp, replacement: string];

/** What each change makes of a word, at one place at a time. The patterns are global. */
function singleChanges(word: string, changes: Change[]): string[] {
  return changes.flatMap(([pattern, replacement]) =>
    [...word.matchAll(pattern)].map(
      ({ index, 0: old }) => word.slice(0, index) + replacement + word.slice(index + old.length),
    ),
  );
}

/** The words that up to so many changes make of a word, without the word itself. */
export function changed(word: string, changes: Change[], most: number): string[] {
  const all = new Set([word]);
  for (let round = 0; round < most && all.size < MAX_WORDS; round++)
    for (const next of [...all].flatMap((each) => singleChanges(each, changes))) all.add(next);
  return [...all].slice(1, MAX_WORDS);
}

export const spellingsOf = (texts: string[]): Spelling[] => texts.map((text) => ({ text }));
