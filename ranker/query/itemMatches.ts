/** What the items of a query ask of a page. */
import { wordParts } from '../../common/index.js';
import type { Match } from '../SearchIndex.js';
import type { Item, QueryWord } from './parseQuery.js';

export const allOf = (of: Match[]): Match => (of.length === 1 ? of[0] : { kind: 'all', of });
export const anyOf = (of: Match[]): Match => (of.length === 1 ? of[0] : { kind: 'any', of });

/** A word, or a run of unspaced characters. */
export type Unit = QueryWord[];

export function unitsOf({ words }: Item): Unit[] {
  const units: Unit[] = [];
  words.forEach((word, at) => {
    const continuesRun = word.isUnspaced && words[at - 1]?.isUnspaced && words[at - 1].end === word.start;
    if (continuesRun) units[units.length - 1].push(word);
    else units.push([word]);
  });
  return units;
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
  const { words, field, filter, isPhrase, isPrefix } = item;
  if (filter) return filter;
  if (isPhrase) return { kind: 'phrase', forms: words.map(({ form }) => form), field };
  if (!field) return allOf(unitsOf(item).map((unit) => unitMatch(item, unit)));
  const whole = (isPrefix ? words.slice(0, -1) : words).map(({ text }) => text);
  const parts: Match[] = whole.length > 0 ? [{ kind: 'sequence', words: whole, field }] : [];
  return allOf(isPrefix ? [...parts, { kind: 'prefix', form: words[words.length - 1].form, field }] : parts);
}

/** A run of unspaced characters needs each of its pairs. An identifier is also found by its parts in a row. */
export function unitMatch(item: Item, unit: Unit): Match {
  if (unit.length > 1) return allOf(pairsOf(unit).map((word) => ({ kind: 'word', word })));
  const [word] = unit;
  if (isPrefixWord(item, word)) return { kind: 'prefix', form: word.form };
  const whole: Match = { kind: 'word', word: word.text };
  const parts = wordParts(word.text);
  return parts.length > 1 ? anyOf([whole, { kind: 'sequence', words: parts }]) : whole;
}

/** Any piece of a unit. */
export function partialMatch(item: Item, unit: Unit): Match {
  return unit.length > 1 ? anyOf(unit.map(({ text }) => ({ kind: 'word', word: text }))) : unitMatch(item, unit);
}
