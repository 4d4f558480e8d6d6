import { foldWord, looseTerms } from '../../common/index.js';
import type { SearchContext } from '../context/SearchContext.js';
import { allOf, isPlain } from '../query/itemMatches.js';
import { type Item, parseQuery, wordsOf } from '../query/parseQuery.js';
import { isStopForm } from '../query/stopWords.js';
import { QueryMarker } from '../snippets/QueryMarker.js';
import { type Continuation, continuationsIn } from './continuations.js';

/** This many words are tried for each completion that is wanted, since the words before may rule some out. */
const CANDIDATES_PER_COMPLETION = 6;
/** A longer text was pasted, not typed. */
const MAX_LENGTH = 120;
const COUNTED_RESULTS = 100;
/** For each of the likeliest words, this many of its best pages are read for what follows it. */
const READ_PAGES = [8, 3, 3];
const CHANCE_RATIO = 25;
const COUNTED_PHRASES = 16;
const COMMON_PHRASE_PAGES = 2;

/** A word that finishes the typed one. */
interface Ending {
  form: string;
  results: number;
  /** How many pages have it right after the word before. */
  follows: number;
}

/** Whole queries that finish what was typed: with a word, a title, a heading or a common phrase. Each finds at least one page. */
export async function complete(context: SearchContext, text: string, limit: number): Promise<string[]> {
  if (text.length > MAX_LENGTH) return [];
  const item = parseQuery(text).clauses.at(-1)?.at(-1);
  const last = item?.words.at(-1);
  if (!item || last?.end !== text.length || item.field === 'url') return [];
  const head = text.slice(0, last.start);
  const endings = (await endingsOf(context, head, last.form, item, limit)).slice(0, limit);

  const words = await Promise.all(endings.map(({ form }) => context.spellingOf(form)));
  const longer: Continuation[] = [];
  // An unspaced character is whole as it is typed.
  const whole = last.isUnspaced ? [last] : endings.slice(0, READ_PAGES.length);
  for (const [at, { form }] of isPlain(item) ? whole.entries() : [])
    longer.push(...(await continuationsOf(context, head, form, READ_PAGES[at])));
  const ofKind = (kind: Continuation['kind']): string[] =>
    longer.filter((each) => each.kind === kind).map((each) => each.text);
  const half = Math.ceil(limit / 2);
  const names = [...new Set(ofKind('name'))];
  // Each kind gets a turn before any fills the list.
  const ordered = [
    ...words.slice(0, 1),
    ...names.slice(0, half),
    ...words.slice(1, 3),
    ...(await commonPhrases(context, head, ofKind('phrase'))).slice(0, half),
    ...names,
    ...ofKind('nameEnd'),
    ...words,
  ];
  const completions = new Map<string, string>();
  for (const rest of ordered) {
    const key = wordsOf(rest)
      .map(({ form }) => stemOf(form))
      .join(' ');
    if (completions.size === limit || completions.has(key)) continue;
    if (words.includes(rest) || (await context.count(head + rest, 1)) > 0) completions.set(key, head + rest);
  }
  return [...completions.values()];
}

const stemOf = (form: string): string => looseTerms(form, 'en')[0];

/** The likeliest first, with one form of each word. */
async function endingsOf(
  context: SearchContext,
  head: string,
  start: string,
  item: Item,
  limit: number,
): Promise<Ending[]> {
  const before = wordsOf(head).at(-1);
  const wanted = before ? limit * CANDIDATES_PER_COMPLETION : limit * 3;
  const endings: Ending[] = [];
  for (const { form } of await context.index.wordsStartingWith(start, wanted, context.access)) {
    const results = await context.count(head + form, before ? COUNTED_RESULTS : 1);
    if (results === 0) continue;
    const forms = before && isPlain(item) ? [before.form, ...wordsOf(form).map((word) => word.form)] : undefined;
    endings.push({
      form,
      results,
      follows: forms ? await context.countMatches({ kind: 'phrase', forms }, COUNTED_RESULTS) : 0,
    });
  }
  const isStop = ({ form }: Ending): number => Number(isStopForm(form) || form.length === 1);
  endings.sort((a, b) => b.follows - a.follows || isStop(a) - isStop(b) || b.results - a.results);
  // Where pages have words right after the one before, those that seldom stand there are chance.
  const likely = endings.filter(({ follows }) => follows >= endings[0].follows / CHANCE_RATIO);
  const stems = likely.map(({ form }) => stemOf(form));
  return likely.filter((_, at) => stems.indexOf(stems[at]) === at);
}

/** From the best pages that have the word after those that were typed. */
async function continuationsOf(
  context: SearchContext,
  head: string,
  form: string,
  pages: number,
): Promise<Continuation[]> {
  const parsed = context.parse(head + form);
  const plain = parsed.clauses.flat().filter(isPlain);
  const forms = plain.flatMap(({ words }) => words.map((word) => word.form));
  const planned = context.plan(parsed, { isPartial: false, withBoilerplate: false });
  const query = { ...planned, match: allOf([planned.match, { kind: 'phrase', forms }]) };
  const marker = new QueryMarker(query);
  return (await context.bestPages(query, pages, true)).flatMap((page) => continuationsIn(page, forms, marker));
}

/** Those that several pages have, the commonest first. */
async function commonPhrases(context: SearchContext, head: string, phrases: string[]): Promise<string[]> {
  const before = wordsOf(head)
    .slice(-1)
    .map(({ form }) => form);
  const counted: [phrase: string, pages: number][] = [];
  for (const phrase of [...new Set(phrases)].slice(0, COUNTED_PHRASES)) {
    const forms = [...before, ...phrase.split(' ').map(foldWord)];
    const pages = await context.countMatches({ kind: 'phrase', forms }, COUNTED_RESULTS);
    if (pages >= COMMON_PHRASE_PAGES) counted.push([phrase, pages]);
  }
  return counted.sort((a, b) => b[1] - a[1]).map(([phrase]) => phrase);
}
