import { exactTerm, foldWord } from '../../common/index.js';
import type { Zone } from '../../indexer/index.js';
import { ScoringPlan } from '../scoring/ScoringPlan.js';
import type { IndexQuery } from '../retrieval/SearchIndex.js';
import { WEIGHTS } from '../scoring/weights.js';
import type { OpenSearchSession } from './OpenSearchSession.js';
import type { Statistics } from './Statistics.js';
import { wordsStartingWith } from './vocabulary.js';

/** A prefix finds all its words, and scores by this many, the most common ones. */
const SCORED_EXPANSIONS = 32;
const ALL_ZONES: Zone[] = ['text', 'links', 'boilerplate'];

/** Terms that stand for one word, of which a page needs any. */
export interface Group {
  terms: string[];
  pages: number;
}

/** Asks how many pages have each of the query's words, and plans its score as the embedded index would. */
export async function planScore(
  session: OpenSearchSession,
  statistics: Statistics,
  query: IndexQuery,
): Promise<ScoringPlan<Group>> {
  const { termFields } = statistics;
  const groups = new Map<string, Group>();
  const groupOf = (terms: string[]): Group => {
    const name = terms.join('\n');
    if (!groups.has(name)) groups.set(name, { terms, pages: 0 });
    return groups.get(name) as Group;
  };
  const loose = (word: string): Group => groupOf(statistics.looseTerms(word));
  const words = [...new Set(query.words.filter(({ kind }) => kind !== 'prefix').map(({ word }) => loose(word)))];
  // Most of a word's stems in other languages are in no page, and each would take a clause.
  const doubtful = words.flatMap(({ terms }) => (terms.length > 1 ? terms : []));
  const counts = await statistics.countPages(session, [
    ...words.map(({ terms }) => termFields.anyTerm(terms, ['text'])),
    ...doubtful.map((term) => termFields.anyTerm([term], ALL_ZONES)),
  ]);
  const present = new Set(doubtful.filter((_, at) => counts[words.length + at] > 0));
  words.forEach((group, at) => {
    group.pages = counts[at];
    if (group.terms.length > 1) group.terms = group.terms.filter((term) => present.has(term));
  });

  const prefixes = new Map<string, Group>();
  for (const { word } of query.words.filter(({ kind }) => kind === 'prefix')) {
    const form = foldWord(word);
    const known = await wordsStartingWith(session, statistics, form, SCORED_EXPANSIONS);
    const [pages] = await statistics.countPages(session, [termFields.prefix(exactTerm(form), ['text'])]);
    prefixes.set(form, { terms: known.map((each) => exactTerm(each.form)), pages });
  }
  return new ScoringPlan(query, WEIGHTS, {
    loose,
    exact: (form) => groupOf([exactTerm(form)]),
    prefix: (form) => prefixes.get(form) as Group,
    term: (term) => groupOf([term]),
    pagesWith: ({ pages }) => pages,
    allPages: statistics.all.pages,
  });
}
