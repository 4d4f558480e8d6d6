import { foldWord, Tokenizer } from '../../common/index.js';
import { urlWords } from '../../indexer/index.js';
import type { Match, ScoredWord } from '../retrieval/SearchIndex.js';
import { filterMatch, filterOperators } from './filters.js';

export interface QueryWord {
  text: string;
  form: string;
  /** Where it stands in the query. */
  start: number;
  end: number;
  /** A character of a script that is written without spaces. */
  isUnspaced: boolean;
  /** It is joined to the word before, as the s of "it's" is. */
  followsApostrophe: boolean;
  /** What pages may have in its place. A run of unspaced characters has them on its first. */
  variants?: Variant[];
  isAcronym?: boolean;
}

/** Another way to write a word, or several in a row, that the index is known to have. */
export interface Variant {
  /** Absent if its words only add to the score. */
  match?: Match;
  /** What counts for it where pages may lack words, if less than `match` does. */
  partialMatch?: Match;
  /** Its words that the query lacks, each with its share of the typed word's weight. */
  words: ScoredWord[];
  /** It is a longer word that starts as the typed one does, which is a guess that the searcher is told of. */
  completion?: string;
}

/** What stood between two spaces, or between quotes. */
export interface Item {
  /** As typed, without quotes and operators. */
  text: string;
  words: QueryWord[];
  isPhrase?: boolean;
  /** Its last word is the start of a word. */
  isPrefix?: boolean;
  /** A plus stands before it, or AND beside it, so no result may lack it. */
  isRequired?: boolean;
  /** It is the user's own name, value or path in a pasted message. */
  isValue?: boolean;
  field?: 'title' | 'url';
  /** For `site:`, `lang:` and the like, which have no words. */
  filter?: Match;
  /** Where the hyphen before it stands in the query. */
  hyphenAt?: number;
}

export interface QueryParts {
  /** A page should have an item of each clause. A clause has several when they are joined by OR. */
  clauses: Item[][];
  excluded: Item[];
}

/** With all that was not taken as typed, of which the searcher must be told. */
export interface ParsedQuery extends QueryParts {
  /** The items that are searched for though a hyphen stands before them. */
  options: Item[];
  negativeNumbers: Item[];
  wordsLeftOut: string[];
  prefixesLeftOut: string[];
}

/** Later plain words are left out, and later prefixes are whole words, which bounds the look-ups of any query. */
export const MAX_PLAIN_WORDS = 200;
export const MAX_PREFIXES = 4;

/** With those that word processors and Asian keyboards put in its place. They are one code unit each. */
export const HYPHENS = '\\-‐‑–−－';
const QUOTES = '"“”„‟＂«»';
const NUMBER = /^[\d.,]+$/;

/** The owner's operators, by name. Each gives the filter for a value. */
export type OwnOperators = ReadonlyMap<string, (value: string) => Match>;

const NO_OPERATORS: OwnOperators = new Map();
const piecePatterns = new Map<string, RegExp>();

/** `--force` and `->next` exclude nothing. A quotation mark straight after a digit means inches or seconds, and opens no phrase. */
function piecePattern(own: OwnOperators): RegExp {
  const operators = ['intitle', 'inurl', ...filterOperators(), ...own.keys()].join('|');
  const known = piecePatterns.get(operators);
  if (known) return known;
  const source =
    `(?<minus>(?<!\\S)[${HYPHENS}](?=[^\\s>${HYPHENS}]))?(?:(?<operator>${operators}):(?=\\S))?` +
    `(?:(?<!\\d)[${QUOTES}](?<quoted>[^${QUOTES}]*)[${QUOTES}]|(?<bare>[${QUOTES}]?[^\\s${QUOTES}]+))`;
  const pattern = new RegExp(source, 'giu');
  piecePatterns.set(operators, pattern);
  return pattern;
}

/** Nothing is a syntax error: what is not an operator is text. `isOption` tells which hyphens are part of their word. */
export function parseQuery(
  query: string,
  isOption: (item: Item) => boolean = () => false,
  own = NO_OPERATORS,
): ParsedQuery {
  const parsed: ParsedQuery = {
    clauses: [],
    excluded: [],
    options: [],
    negativeNumbers: [],
    wordsLeftOut: [],
    prefixesLeftOut: [],
  };
  const wanted: Item[] = [];
  const pattern = piecePattern(own);
  let prefixes = 0;
  pattern.lastIndex = 0;
  for (let piece; (piece = pattern.exec(query));) {
    const { minus, operator, quoted } = piece.groups as Partial<Record<string, string>>;
    const item = readItem(piece, own, operator?.toLowerCase());
    if (item.words.length === 0 && !item.filter) continue;
    if (item.isPrefix && ++prefixes > MAX_PREFIXES) {
      item.isPrefix = false;
      parsed.prefixesLeftOut.push(item.text);
    }
    if (hasPlus(piece)) item.isRequired = true;
    if (minus) {
      item.hyphenAt = piece.index;
      const isPlain = operator === undefined && quoted === undefined;
      if (isPlain && NUMBER.test(item.text)) parsed.negativeNumbers.push(item);
      else if (isPlain && isOption(item)) parsed.options.push(item);
      else {
        parsed.excluded.push(item);
        continue;
      }
    }
    wanted.push(item);
  }
  parsed.clauses = withinWordLimit(joinAlternatives(withoutAnd(wanted)), parsed.wordsLeftOut);
  return parsed;
}

/** Before a quotation the plus is a piece of its own. */
function hasPlus({ 0: text, index, input }: RegExpExecArray): boolean {
  return (
    /^\+\p{L}/u.test(text) || (QUOTES.includes(text[0]) && /^\s?\+$/.test(input.slice(Math.max(0, index - 2), index)))
  );
}

/** It follows the reading of OR and AND, so that these neither count as words nor get lost. */
function withinWordLimit(clauses: Item[][], leftOut: string[]): Item[][] {
  let room = MAX_PLAIN_WORDS;
  for (const clause of clauses) {
    for (const item of clause) {
      if (item.isPhrase || item.field) continue;
      if (item.words.length > room) {
        leftOut.push(...item.words.splice(room).map(({ text }) => text));
        item.isPrefix = false;
      }
      room -= item.words.length;
    }
  }
  if (leftOut.length === 0) return clauses;
  const kept = clauses.map((clause) => clause.filter(({ words, filter }) => words.length > 0 || filter));
  return kept.filter((clause) => clause.length > 0);
}

/** The query with its phrases as plain words. Those of operators and exclusions stay. */
export function withoutQuotes(query: string): string {
  const unquoted = query.replace(
    piecePattern(NO_OPERATORS),
    (piece, minus?: string, operator?: string, quoted?: string) =>
      quoted === undefined || minus || operator ? piece : ` ${quoted} `,
  );
  return unquoted.replace(/\s+/g, ' ').trim();
}

/** The query with these hyphenated plain items in quotation marks, after which a hyphen always excludes. */
export const asExclusions = (query: string, items: Item[]): string =>
  rewriteHyphenated(query, items, (text) => `-"${text}"`);

/** The query with these hyphenated plain items as words to search for. */
export const withoutHyphens = (query: string, items: Item[]): string => rewriteHyphenated(query, items, (text) => text);

function rewriteHyphenated(query: string, items: Item[], rewrite: (text: string) => string): string {
  // From the right, so that the places of the others hold.
  return items.reduceRight(
    (rest, { text, hyphenAt = 0 }) => rest.slice(0, hyphenAt) + rewrite(text) + rest.slice(hyphenAt + 1 + text.length),
    query,
  );
}

const tokenizer = new Tokenizer();

export function wordsOf(text: string, offset = 0): QueryWord[] {
  const words: QueryWord[] = [];
  for (tokenizer.reset(text); tokenizer.next();) {
    const { start, end, isUnspaced } = tokenizer;
    const surface = tokenizer.surface();
    const followsApostrophe = words.at(-1)?.end === offset + start - 1 && /['’ʼ]/.test(text[start - 1]);
    words.push({
      text: surface,
      form: foldWord(surface),
      start: start + offset,
      end: end + offset,
      isUnspaced,
      followsApostrophe,
    });
  }
  return words;
}

function readItem(piece: RegExpExecArray, own: OwnOperators, operator?: string): Item {
  const { quoted, bare = '' } = piece.groups as Partial<Record<string, string>>;
  const text = quoted ?? bare;
  const start = piece.index + piece[0].length - text.length - (quoted === undefined ? 0 : 1);
  if (operator !== undefined && operator !== 'intitle' && operator !== 'inurl') {
    const filter = own.get(operator)?.(text) ?? filterMatch(operator, text);
    if (filter) return { text: `${operator}:${text}`, words: [], filter };
    const hyphen = piece.groups?.minus ? 1 : 0;
    const typed = piece[0].slice(hyphen);
    return { text: typed, words: wordsOf(typed, piece.index + hyphen) };
  }
  const field = operator === undefined ? undefined : operator === 'intitle' ? 'title' : 'url';
  const words = wordsOf(field === 'url' ? urlWords(text) : text, start);
  const last = words.at(-1);
  const isPrefix =
    quoted === undefined && text.endsWith('*') && last?.end === start + text.length - 1 && !last.isUnspaced;
  return { text, words, field, isPhrase: quoted !== undefined, isPrefix };
}

function isKeyword(keyword: string, item?: Item): boolean {
  return item?.text === keyword && item.hyphenAt === undefined && !item.isPhrase && !item.field && !item.filter;
}

/** Between two items, AND says what a space does, and that neither may be lacking. */
function withoutAnd(items: Item[]): Item[] {
  return items.filter((item, at) => {
    if (!isKeyword('AND', item) || at === 0 || at === items.length - 1) return true;
    items[at - 1].isRequired = items[at + 1].isRequired = true;
    return false;
  });
}

function joinAlternatives(items: Item[]): Item[][] {
  const isOr = (item?: Item): boolean => isKeyword('OR', item);
  const clauses: Item[][] = [];
  for (let at = 0; at < items.length; at++) {
    const joins = isOr(items[at]) && at > 0 && at + 1 < items.length && !isOr(items[at + 1]);
    if (joins) clauses[clauses.length - 1].push(items[++at]);
    else clauses.push([items[at]]);
  }
  return clauses;
}
