import { foldWord, Tokenizer } from '../../common/index.js';
import { urlWords } from '../../indexer/index.js';
import type { Match } from '../retrieval/SearchIndex.js';
import { looksLikeCommandLine } from './commandLines.js';
import { languageMatch, siteMatch } from './filters.js';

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
}

/** What stood between two spaces, or between quotes. */
export interface Item {
  /** As typed, without quotes and operators. */
  text: string;
  words: QueryWord[];
  isPhrase?: boolean;
  /** Its last word is the start of a word. */
  isPrefix?: boolean;
  field?: 'title' | 'url';
  /** For `site:` and `lang:`, which have no words. */
  filter?: Match;
}

export interface ParsedQuery {
  /** A page should have an item of each clause. A clause has several when they are joined by OR. */
  clauses: Item[][];
  excluded: Item[];
}

/** Later plain words are left out, and later prefixes are whole words, which bounds the look-ups of any query. */
const MAX_PLAIN_WORDS = 200;
const MAX_PREFIXES = 4;

const QUOTES = '"“”„‟＂«»';
/** A quotation mark straight after a digit means inches or seconds, and opens no phrase. */
const PIECE = new RegExp(
  `(?<minus>(?<!\\S)-(?=[\\p{L}\\p{N}${QUOTES}]))?(?:(?<operator>site|lang|intitle|inurl):(?=\\S))?` +
    `(?:(?<!\\d)[${QUOTES}](?<quoted>[^${QUOTES}]*)[${QUOTES}]|(?<bare>[${QUOTES}]?[^\\s${QUOTES}]+))`,
  'giu',
);

/** Nothing is a syntax error: what is not an operator is text. With `isCommandLine`, no plain word is excluded. */
export function parseQuery(query: string, isCommandLine = looksLikeCommandLine(query)): ParsedQuery {
  const wanted: Item[] = [];
  const excluded: Item[] = [];
  const room = { words: MAX_PLAIN_WORDS, prefixes: MAX_PREFIXES };
  PIECE.lastIndex = 0;
  for (let piece; (piece = PIECE.exec(query));) {
    const { minus, operator, quoted, bare } = piece.groups as Partial<Record<string, string>>;
    const item = readItem(piece, operator?.toLowerCase());
    const isPlain = operator === undefined && quoted === undefined;
    if (isPlain && !minus) room.words -= (item.words = item.words.slice(0, room.words)).length;
    item.isPrefix &&= room.prefixes-- > 0;
    if (item.words.length === 0 && !item.filter) continue;
    const isLiteral = isPlain && (isCommandLine || /^[\d.,]+$/.test(bare ?? ''));
    (minus && !isLiteral ? excluded : wanted).push(item);
  }
  // With nothing to exclude from, a hyphen must have been part of the text.
  if (wanted.length === 0)
    return { clauses: excluded.filter((item) => !item.filter).map((item) => [item]), excluded: [] };
  return { clauses: joinAlternatives(withoutAnd(wanted)), excluded };
}

/** The query with its phrases as plain words. Those of operators and exclusions stay. */
export function withoutQuotes(query: string): string {
  const unquoted = query.replace(PIECE, (piece, minus?: string, operator?: string, quoted?: string) =>
    quoted === undefined || minus || operator ? piece : ` ${quoted} `,
  );
  return unquoted.replace(/\s+/g, ' ').trim();
}

const tokenizer = new Tokenizer();

export function wordsOf(text: string, offset = 0): QueryWord[] {
  const words: QueryWord[] = [];
  for (tokenizer.reset(text); tokenizer.next();) {
    const { start, end, isUnspaced } = tokenizer;
    const surface = tokenizer.surface();
    const followsApostrophe = words.at(-1)?.end === offset + start - 1 && /['’]/.test(text[start - 1]);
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

function readItem(piece: RegExpExecArray, operator?: string): Item {
  const { quoted, bare = '' } = piece.groups as Partial<Record<string, string>>;
  const text = quoted ?? bare;
  const start = piece.index + piece[0].length - text.length - (quoted === undefined ? 0 : 1);
  if (operator === 'site' || operator === 'lang') {
    const filter = operator === 'site' ? siteMatch(text) : languageMatch(text);
    return filter ? { text, words: [], filter } : { text: piece[0], words: wordsOf(piece[0], piece.index) };
  }
  const field = operator === undefined ? undefined : operator === 'intitle' ? 'title' : 'url';
  const words = wordsOf(field === 'url' ? urlWords(text) : text, start);
  const last = words.at(-1);
  const isPrefix =
    quoted === undefined && text.endsWith('*') && last?.end === start + text.length - 1 && !last.isUnspaced;
  return { text, words, field, isPhrase: quoted !== undefined, isPrefix };
}

function isKeyword(keyword: string, item?: Item): boolean {
  return item?.text === keyword && !item.isPhrase && !item.field && !item.filter;
}

/** Between two items, AND says only what a space does. */
function withoutAnd(items: Item[]): Item[] {
  return items.filter((item, at) => !isKeyword('AND', item) || at === 0 || at === items.length - 1);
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
