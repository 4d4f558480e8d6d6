import { foldCase } from '../../common/index.js';
import type { SearchContext } from '../context/SearchContext.js';
import { isPlain, unitsOf } from '../query/itemMatches.js';
import type { Item, ParsedQuery, QueryWord, Variant } from '../query/parseQuery.js';
import { isSentence } from '../query/queryLength.js';
import { isStopWord } from '../query/stopWords.js';
import { mayJoin } from './boundaries.js';
import { cliticOf } from './clitics.js';
import { addSymbols, mayHaveSymbols } from './symbols.js';
import { type Finding, VariantFinder } from './VariantFinder.js';

/** Only the first words of a query get variants, which bounds the look-ups of any. */
const MAX_VARIED_WORDS = 16;
const MAX_RUN_LENGTH = 40;
/** A query has room for this many, the first that are found. */
const MAX_VARIANTS = 48;
const NUMBER = /^[a-z]{0,4}\d[\d.]*[a-z]?\d*$/;

/** A plain word of the query, or a run of unspaced characters. */
interface Place {
  item: Item;
  word: QueryWord;
  text: string;
  /** It follows the place before it, with no phrase, operator or OR between them. */
  follows: boolean;
}

/**
 * Reads a query with the other ways in which the index's pages write its words. Phrases, operators and exclusions stay
 * as they are typed. With `mayCorrect`, two words that ran together are left to the speller, which says what it did.
 */
export async function withVariants(text: string, context: SearchContext, mayCorrect: boolean): Promise<ParsedQuery> {
  const typed = context.parseAsTyped(text);
  const clauses = typed.clauses.map((clause) =>
    clause.map((item) => ({ ...item, words: item.words.map((word) => ({ ...word })) })),
  );
  const places = placesOf(clauses);
  const finder = new VariantFinder(context);
  const isLong = isSentence(typed);
  const wanted: { words: QueryWord[]; finding: Finding | Promise<Finding> }[] = [];
  for (const { word, text: own } of places) {
    if (word.isUnspaced || !isStopWord(word))
      wanted.push({ words: [word], finding: finder.ofWord(own, word.isUnspaced) });
  }
  for (const run of joinableRuns(places))
    wanted.push({ words: run, finding: finder.ofJoined(run.map((word) => foldCase(word.text))) });
  for (const run of numbersOf(places))
    wanted.push({ words: run, finding: finder.ofNumber(run.map(({ form }) => form)) });

  const findings = await Promise.all(wanted.map(async ({ finding }) => finding));
  let room = MAX_VARIANTS;
  findings.forEach(({ variants, isKnown, isAcronym }, at) => {
    const { words } = wanted[at];
    if (isAcronym) words[0].isAcronym = true;
    if (mayCorrect && !isLong && !isKnown && variants.length > 0 && variants.every(({ isSplit }) => isSplit)) return;
    // In a sentence the other words say enough, and a guess would only blur them.
    const kept = variants
      .filter(({ completion }) => !(completion && isLong && (isKnown || words[0].form.length <= 3)))
      .slice(0, room);
    room -= kept.length;
    for (const word of words) addVariants(word, kept);
  });
  excuseClitics(places);
  if (mayHaveSymbols(text)) await addSymbols(text, clauses, finder);

  const query = { ...typed, clauses };
  context.readAs(text, query);
  return query;
}

function addVariants(word: QueryWord, variants: Variant[]): void {
  if (variants.length > 0) word.variants = [...(word.variants ?? []), ...variants];
}

function placesOf(clauses: Item[][]): Place[] {
  const places: Place[] = [];
  let follows = false;
  for (const clause of clauses) {
    for (const item of clause) {
      if (clause.length > 1 || !isPlain(item)) follows = false;
      for (const unit of isPlain(item) ? unitsOf(item) : []) {
        const isVaried = !item.text.endsWith('*') && unit.length <= MAX_RUN_LENGTH;
        if (isVaried) places.push({ item, word: unit[0], text: unit.map(({ text }) => text).join(''), follows });
        follows = isVaried;
      }
    }
    if (clause.length > 1) follows = false;
  }
  return places.slice(0, MAX_VARIED_WORDS);
}

/** Each two words in a row, and three that are hyphenated. The planner itself closes up two that are. */
function joinableRuns(places: Place[]): QueryWord[][] {
  const runs: QueryWord[][] = [];
  places.forEach(({ item, word, follows }, at) => {
    const isHyphenated = /^\p{L}+(?:-[\p{L}\d]+)+$/u.test(item.text);
    if (isHyphenated && item.words.length === 3 && word === item.words[0] && !word.isUnspaced) runs.push(item.words);
    if (!follows || word.followsApostrophe) return;
    const before = places[at - 1];
    if (isHyphenated && item.words.length === 2 && before.item === item) return;
    const pair = [before.word, word];
    const fits = !/^\p{L}$/u.test(word.form) && pair.every(({ form, isUnspaced }) => !isUnspaced && mayJoin(form));
    if (fits && !NUMBER.test(before.word.form) && !before.word.followsApostrophe) runs.push(pair);
  });
  return runs;
}

/** The groups of each number. */
function numbersOf(places: Place[]): QueryWord[][] {
  const runs: QueryWord[][] = [];
  places.forEach(({ word, follows }, at) => {
    if (!NUMBER.test(word.form)) return;
    const run = runs.at(-1);
    if (follows && run?.at(-1) === places[at - 1].word) run.push(word);
    else runs.push([word]);
  });
  return runs;
}

/** A page that has the word needs no article or ending that was typed onto it. */
function excuseClitics(places: Place[]): void {
  places.forEach(({ word, follows }, at) => {
    const clitic = follows ? cliticOf(places[at - 1].word, word) : undefined;
    if (!clitic) return;
    const host = clitic === word ? places[at - 1].word : word;
    const matches = [
      { kind: 'word', word: host.text } as const,
      ...(host.variants ?? []).flatMap(({ match }) => match ?? []),
    ];
    addVariants(
      clitic,
      matches.map((match) => ({ match, words: [] })),
    );
  });
}
