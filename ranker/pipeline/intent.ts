import type { SearchContext } from '../context/SearchContext.js';
import { allOf, anyOf, isPlain, itemMatch } from '../query/itemMatches.js';
import type { Item, ParsedQuery } from '../query/parseQuery.js';
import { isStopWord } from '../query/stopWords.js';
import type { Match } from '../retrieval/SearchIndex.js';

/** What a query asks for beside its words. */
export interface Intent {
  /** The query as it is then searched for. */
  parsed: ParsedQuery;
  /** A filter of the field `version` that some page passes. */
  version?: string;
  /** The words, such as `latest`, that ask for the last of some posts. They are not searched for. */
  newest?: string;
}

const VERSION_NUMBER = /^(v)?(\d{1,4}(?:\.(?:\d{1,3}|x)){0,2}(?:-?(?:alpha|beta|rc)\d*)?)[?.,]?$/;
const VERSION_NAME = /^(?:stable|current|latest|lts|dev|devel|nightly|next|beta)$/;
const VERSION_WORD = /^(?:version|ver\.?|v)$/;
const NEWEST = /^(?:latest|newest|recent|neueste[nrs]?|neuste[nrs]?)$/;
/** Each costs a look into the index. */
const MOST_VERSIONS = 3;

export const versionMatch = (filter: string): Match => ({ kind: 'keyword', name: 'version', filter });

const textOf = (clause?: Item[]): string =>
  clause?.length === 1 && isPlain(clause[0]) ? clause[0].text.toLowerCase() : '';

/** A word is taken for more than a word only where the index has something that it could mean. */
export async function readIntent(parsed: ParsedQuery, context: SearchContext): Promise<Intent> {
  return (await withVersion(parsed, context)) ?? (await withNewest(parsed, context)) ?? { parsed };
}

async function withVersion(parsed: ParsedQuery, context: SearchContext): Promise<Intent | undefined> {
  const texts = parsed.clauses.map(textOf);
  const named = texts.flatMap((text, at) => {
    const isMarked = VERSION_WORD.test(texts[at - 1] ?? '');
    const places = isMarked ? [at - 1, at] : [at];
    const [, mark, number] = (VERSION_NUMBER.exec(text) ?? []) as (string | undefined)[];
    // A bare 2 is more often an amount than version 2.0.
    if (number) return [{ places, filter: isMarked || mark || number.includes('.') ? `v${number}` : number }];
    if (!VERSION_NAME.test(text)) return [];
    return isMarked
      ? [{ places, filter: text }]
      : texts[at + 1] === 'version'
        ? [{ places: [at, at + 1], filter: text }]
        : [];
  });
  for (const { places, filter: version } of named.slice(0, MOST_VERSIONS)) {
    const filter = versionMatch(version);
    if (!(await context.has(allOf([filter, ...context.filters])))) continue;
    const written = allOf(places.map((at) => itemMatch(parsed.clauses[at][0])));
    if (!(await context.has(allOf([filter, { kind: 'not', of: written }])))) return { parsed, version };
    // A page of that version need not write it as the query does.
    const clauses = parsed.clauses.map((clause, at) =>
      places.includes(at) ? [...clause, { text: version, words: [], filter }] : clause,
    );
    return { parsed: { ...parsed, clauses }, version };
  }
  return undefined;
}

async function withNewest(parsed: ParsedQuery, context: SearchContext): Promise<Intent | undefined> {
  const texts = parsed.clauses.map(textOf);
  const at = texts.findIndex((text) => NEWEST.test(text));
  if (at < 0) return undefined;
  const from = texts[at - 1] === 'most' ? at - 1 : at;
  const clauses = parsed.clauses.filter((_, place) => place < from || place > at);
  const words = subjectWords({ clauses });
  if (words.length === 0) return undefined;
  const inTitle = (...sequence: string[]): Match => ({ kind: 'sequence', words: sequence, field: 'title' });
  // It may be part of a name, as in a page called "Latest news".
  if (await context.has(allOf([inTitle(texts[at]), ...words.map((word) => inTitle(word))]))) return undefined;
  const posts = allOf([
    { kind: 'range', name: 'date', from: Number.MIN_SAFE_INTEGER },
    ...words.map((word): Match => ({ kind: 'word', word })),
    anyOf(words.map((word) => inTitle(word))),
    ...context.filters,
  ]);
  if ((await context.countMatches(posts, 2)) < 2) return undefined;
  return { parsed: { ...parsed, clauses }, newest: texts.slice(from, at + 1).join(' ') };
}

/** The words of a query that say what it is about. */
export function subjectWords({ clauses }: Pick<ParsedQuery, 'clauses'>): string[] {
  const words = clauses.flat().flatMap((item) => item.words.filter((word) => !isStopWord(word)));
  return [...new Set(words.map(({ form }) => form))];
}
