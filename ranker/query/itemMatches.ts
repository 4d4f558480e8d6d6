/** What the items of a query ask of a page. */
import { wordParts } from '../../common/index.js';
import type { Match } from '../retrieval/SearchIndex.js';
import type { Item, QueryWord } from './parseQuery.js';

export const allOf = (of: Match[]): Match => (of.length === 1 ? of[0] : { kind: 'all', of });
export const anyOf = (of: Match[]): Match => (of.length === 1 ? of[0] : { kind: 'any', of });

/** A word, or a run of unspaced characters. */
export type Unit = QueryWord[];

const HIRAGANA = /\p{sc=Hiragana}/u;

/** A Chinese character means something by itself, which a Thai letter or a kana does not. */
export function isIdeograph(form: string): boolean {
  return /^\p{sc=Han}/u.test(form);
}

function splitWhere(words: QueryWord[], isBreak: (before: QueryWord, word: QueryWord) => boolean): QueryWord[][] {
  const groups: QueryWord[][] = [];
  words.forEach((word, at) => {
    if (at === 0 || isBreak(words[at - 1], word)) groups.push([word]);
    else groups[groups.length - 1].push(word);
  });
  return groups;
}

export function unitsOf({ words }: Item): Unit[] {
  return splitWhere(words, (before, word) => !before.isUnspaced || !word.isUnspaced || before.end !== word.start);
}

export function pairsOf(unit: Unit): string[] {
  return unit.slice(1).map((word, at) => unit[at].form + word.form);
}

export function isPlain({ isPhrase, field, filter }: Item): boolean {
  return !isPhrase && !field && !filter;
}

export function isPrefixWord({ isPrefix, words }: Item, word: QueryWord): boolean {
  return isPrefix === true && word === words.at(-1);
}

/** All of an item. */
export function itemMatch(item: Item): Match {
  const { words, field, filter, isPhrase } = item;
  if (filter) return filter;
  if (isPhrase)
    return allOf([
      { kind: 'phrase', forms: words.map(({ form }) => form), field },
      ...unitsOf(item).flatMap(pairMatches),
    ]);
  return field ? sequenceMatch(item) : allOf(unitsOf(item).map((unit) => unitMatch(item, unit)));
}

/** What a page must have to be excluded: the item's words in a row, not merely each of them somewhere. */
export function exclusionMatch(item: Item): Match {
  return isPlain(item) ? sequenceMatch(item) : itemMatch(item);
}

function sequenceMatch(item: Item): Match {
  const { words, field, isPrefix } = item;
  const whole = (isPrefix ? words.slice(0, -1) : words).map(({ text }) => text);
  const parts: Match[] = whole.length > 0 ? [{ kind: 'sequence', words: whole, field }] : [];
  if (isPrefix) parts.push({ kind: 'prefix', form: words[words.length - 1].form, field });
  return allOf([...parts, ...unitsOf(item).flatMap(pairMatches)]);
}

/** Positions run on across punctuation, but pairs do not. */
function pairMatches(unit: Unit): Match[] {
  return pairsOf(unit).map((word) => ({ kind: 'word', word }));
}

/** The unit as it was typed, or any of its variants. */
export function unitMatch(item: Item, unit: Unit): Match {
  const typed = typedMatch(item, unit);
  const { variants } = unit[0];
  return variants ? anyOf([typed, ...variants.flatMap(({ match }) => match ?? [])]) : typed;
}

/** An identifier is also found by its parts in a row. */
function typedMatch(item: Item, unit: Unit): Match {
  if (unit.length > 1) return allOf(stretchesOf(unit).map(stretchMatch));
  const [word] = unit;
  if (isPrefixWord(item, word)) return { kind: 'prefix', form: word.form };
  const whole: Match = { kind: 'word', word: word.text };
  const parts = wordParts(word.text);
  return parts.length > 1 ? anyOf([whole, { kind: 'sequence', words: parts }]) : whole;
}

/** A change between kanji, hiragana and any other script is a likely end of a word. */
function stretchesOf(run: Unit): Unit[] {
  const scriptOf = ({ form }: QueryWord): number => (isIdeograph(form) ? 0 : HIRAGANA.test(form) ? 1 : 2);
  return splitWhere(run, (before, word) => scriptOf(before) !== scriptOf(word));
}

/**
 * Letters and syllables must stand in a row. Ideographs may be several words, whose ends are unknown,
 * so each need only stand beside one of its neighbours.
 */
function stretchMatch(stretch: Unit): Match {
  if (stretch.length === 1) return { kind: 'word', word: stretch[0].text };
  const pairs = pairMatches(stretch);
  if (!isIdeograph(stretch[0].form))
    return allOf([{ kind: 'phrase', forms: stretch.map(({ form }) => form) }, ...pairs]);
  return allOf(stretch.map((_, at) => anyOf(pairs.slice(Math.max(0, at - 1), at + 1))));
}

/** Any piece of a unit that means something: an ideograph, or two letters in a row. */
export function partialMatch(item: Item, unit: Unit): Match {
  if (unit.length === 1) return unitMatch(item, unit);
  const pieces = stretchesOf(unit).flatMap((stretch) =>
    stretch.length === 1 || isIdeograph(stretch[0].form) ? stretch.map(({ form }) => form) : pairsOf(stretch),
  );
  const variants = unit.flatMap((word) => word.variants ?? []).flatMap((each) => each.partialMatch ?? each.match ?? []);
  return anyOf([...[...new Set(pieces)].map((word): Match => ({ kind: 'word', word })), ...variants]);
}
