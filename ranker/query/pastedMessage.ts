/** An error message that was pasted as a query has the user's own names, values and paths in it, which no page has. */
import { isPlain } from './itemMatches.js';
import type { Item, ParsedQuery } from './parseQuery.js';

/** `ERROR:`, `KeyError:`, `error TS2304:`, `error[E0425]:`, `npm ERR!` or `[warn]`. */
const LABEL =
  /(?:error|exception|warning|fatal|panic|fehler|erreur|errore|erro|ошибка|错误|エラー)(?: ?\[?[a-z]{0,4}\d+\]?(?: \(\w+\))?)? ?[:：]|\bERR!|\[(?:error|warn|emerg|errno)\b|\bTraceback \(|\bException in thread/i;
const FAILURE =
  /\b(?:can(?:not|['’]t)|could(?: not|n['’]t)|unable to|failed|denied|refused|not (?:found|defined|allowed|permitted|recogni[sz]ed|supported)|no (?:such|module)|has no|(?:does not|doesn['’]t|already) exists?|invalid|unknown|undefined|unexpected|unrecogni[sz]ed|violates)\b/i;
/** Those that make no phrase. An apostrophe within a word opens none. */
const SINGLE_QUOTED = /(?<![\p{L}\d])['‘`][^'‘’`]{1,200}['’`](?![\p{L}\d])/gu;
/** A path, a URL, an address, an assignment, or a long identifier in hexadecimal. Short numbers may be error codes. */
const VALUE = /[\\/].*[\\/]|^\W*[\\/~]|\w@\w|[\w)]=[\w(]|\d+(?:\.\d+){3}|\w\.\w+:\d|[\da-f]{12}|[\da-f]{8}-[\da-f]{4}/i;
/** It says nothing of what went wrong. */
const SEVERITY = /^(?:error|fatal|warning|panic):$/i;
const NUMBERED = /^\W*(?:line|column|position|row|port|pid|offset|index|character)$/i;

/** A quotation needs this many plain words around it to be part of a message. */
const LEAST_WORDS = { failure: 2, spacedValue: 3, unknownValue: 4 };

export interface PastedMessage {
  query: ParsedQuery;
  /** The quotations that are no longer phrases. */
  unquoted: Item[];
}

/**
 * Undefined unless the query reads as a message with values in it, by its label or by how it words a failure. Where the
 * query `foundNothing` as typed, any sentence with a quoted name will do, in any language.
 */
export function readMessage(text: string, parsed: ParsedQuery, foundNothing: boolean): PastedMessage | undefined {
  const items = parsed.clauses.flatMap((clause) => (clause.length === 1 ? clause : []));
  const plain = items.filter(isPlain);
  const wording = plain.map((item) => item.text).join(' ');
  const hasLabel = LABEL.test(wording);
  const isMessage = hasLabel || (plain.length >= LEAST_WORDS.failure && FAILURE.test(wording));
  if (!isMessage && !(foundNothing && plain.length >= LEAST_WORDS.unknownValue)) return undefined;

  const maySpan = (hasLabel || (isMessage && foundNothing)) && plain.length >= LEAST_WORDS.spacedValue;
  const unquoted = items.filter(
    (item) => item.isPhrase && !item.field && !item.isRequired && (maySpan || !/\s/.test(item.text)),
  );
  const quotations = [...text.matchAll(SINGLE_QUOTED)].map(({ index, 0: { length } }) => [index, index + length]);
  const isValue = ({ text: typed, words, isRequired }: Item, at: number): boolean =>
    !isRequired &&
    (VALUE.test(typed) ||
      SEVERITY.test(typed) ||
      (/^\d/.test(typed) && NUMBERED.test(plain[at - 1]?.text ?? '')) ||
      quotations.some(([start, end]) => words[0].start > start && words[0].start < end));
  const values = new Set([...unquoted, ...(isMessage ? plain.filter(isValue) : [])]);
  if (values.size === 0) return undefined;
  const clauses = parsed.clauses.map((clause) =>
    clause.map((item) => (values.has(item) ? { ...item, isPhrase: false, isValue: true } : item)),
  );
  return { query: { ...parsed, clauses }, unquoted };
}

/** The query with a plus before each of these quotations, after which they are always phrases. */
export function asRequired(text: string, phrases: Item[]): string {
  return phrases.reduceRight((rest, { text: quoted, words }) => {
    const at = rest.lastIndexOf(quoted, words[0].start) - 1;
    return `${rest.slice(0, at)}${/\S/.test(rest[at - 1] ?? '') ? ' ' : ''}+${rest.slice(at)}`;
  }, text);
}
