/** Questions about the words of an index in OpenSearch. Only pages that may be seen count. */
import { compareText, EXACT_MARK, exactTerm } from '../../common/index.js';
import { escapeTerm, unescapeTerm } from '../../indexer/index.js';
import type { KnownWord } from '../retrieval/SearchIndex.js';
import type { OpenSearchSession, Buckets } from './OpenSearchSession.js';
import type { Query } from './queries.js';
import type { Statistics } from './Statistics.js';

/** Words with a prefix are counted in this many of the pages that have one, in each shard. */
const SAMPLED_PAGES = 2000;
/** The dictionary also has the words of private and deleted pages, so it is asked for more than are wanted. */
const NEAR_CANDIDATES = 100;

const formOf = (term: string): string => unescapeTerm(term).slice(EXACT_MARK.length);

export function wordsStartingWith(
  session: OpenSearchSession,
  statistics: Statistics,
  prefix: string,
  limit: number,
): Promise<KnownWord[]> {
  const start = escapeTerm(exactTerm(prefix));
  const include = `${start.replace(/[^\p{L}\p{N}]/gu, '\\$&')}.*`;
  return sampledWords(session, statistics, statistics.termFields.prefix(exactTerm(prefix), ['text']), include, limit);
}

/** `part` has only the letters a to z. */
export async function wordsContaining(
  session: OpenSearchSession,
  statistics: Statistics,
  part: string,
  limit: number,
): Promise<KnownWord[]> {
  const include = `\\${EXACT_MARK}[a-z]*${part}[a-z]*`;
  const words = await sampledWords(session, statistics, statistics.termFields.regexp(include), include, limit);
  return words.filter(({ form }) => form.length >= 7);
}

/** The forms that fit a pattern, in the pages that a filter finds. */
async function sampledWords(
  session: OpenSearchSession,
  statistics: Statistics,
  filter: Query,
  include: string,
  limit: number,
): Promise<KnownWord[]> {
  const { aggregations } = await session.search<{ forms: Buckets<string> } | undefined>({
    query: session.visible(filter),
    terminate_after: SAMPLED_PAGES,
    aggs: {
      forms: { terms: { field: 'forms', execution_hint: 'map', include, size: limit, shard_size: limit * 4 + 100 } },
    },
  });
  return counted(session, statistics, aggregations?.forms.buckets.map(({ key }) => formOf(key)) ?? [], limit);
}

export async function wordsNear(
  session: OpenSearchSession,
  statistics: Statistics,
  form: string,
  edits: number,
  limit: number,
): Promise<KnownWord[]> {
  if (edits === 0) return counted(session, statistics, [form], limit);
  const term = {
    suggest_mode: 'always',
    max_edits: Math.min(edits, 2),
    size: NEAR_CANDIDATES,
    sort: 'frequency',
  };
  const relaxation = { prefix_length: EXACT_MARK.length, min_word_length: 1, max_term_freq: 2 ** 30, accuracy: 0.01 };
  const text = escapeTerm(exactTerm(form));
  const { suggest = {} } = await session.search({
    suggest: Object.fromEntries(
      statistics.termFields.filled.map((field) => [field, { text, term: { field, ...term, ...relaxation } }]),
    ),
  });
  const near = Object.values(suggest).flatMap((found) => found[0]?.options.map((each) => formOf(each.text)) ?? []);
  return counted(session, statistics, [...new Set([form, ...near])], limit);
}

async function counted(
  session: OpenSearchSession,
  statistics: Statistics,
  forms: string[],
  limit: number,
): Promise<KnownWord[]> {
  const counts = await statistics.countPages(
    session,
    forms.map((form) => statistics.termFields.term(exactTerm(form))),
  );
  const words = forms.map((form, at) => ({ form, pages: counts[at] })).filter(({ pages }) => pages > 0);
  return words.sort((a, b) => b.pages - a.pages || compareText(a.form, b.form)).slice(0, limit);
}
