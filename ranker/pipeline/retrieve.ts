import { headCharactersOf } from '../context/headCharacters.js';
import { allOf, anyOf } from '../query/itemMatches.js';
import type { ParsedQuery } from '../query/parseQuery.js';
import { isSentence } from '../query/queryLength.js';
import { type Relaxation, restrictionsOf } from '../query/QueryPlanner.js';
import { type IndexQuery, type Match, type Retrieval } from '../retrieval/SearchIndex.js';
import { FEW_MATCHES, Speller } from '../suggestions/Speller.js';
import { ADJUSTED_HITS } from './adjust.js';
import { retrieveBoosted } from './boost.js';
import { pageEnd } from './page.js';
import { rescoreWindow } from './rescore.js';
import type { Hit, Search } from './Search.js';

export interface Retrieved extends Omit<Retrieval, 'candidates'> {
  /** The query that found them. */
  query: IndexQuery;
  /** The candidates of each way of searching, the best first. Pinned pages are in none. */
  rankings: Hit[][];
  pinned: Hit[];
  /** How many pages match by themselves, pinned or not. It is exact only for a few. */
  matches: number;
  correction?: string;
}

/** Finds the candidates. It relaxes the query step by step until there are some: to boilerplate, to spelling, then to fewer words. */
export async function retrieve(asked: ParsedQuery, search: Search): Promise<Retrieved> {
  const { request, context } = search;
  // By date, a page with just one of the words would come before those with all.
  const isLong = isSentence(asked) && request.sort !== 'date';
  const headCharacters = isLong ? undefined : await headCharactersOf(request.query, context);
  const first = await attempt(asked, { isPartial: isLong, headCharacters }, search);
  if (first.matches > 0) return first;

  const mayCorrect = request.correct && !context.isSpent;
  const correction = mayCorrect ? await new Speller(context).correct(request.query) : undefined;
  const retries: { isPartial: boolean; correction?: string }[] = [];
  if (correction !== undefined) retries.push({ correction, isPartial: isLong });
  if (correction !== undefined && !isLong) retries.push({ correction, isPartial: true });
  if (!isLong) retries.push({ isPartial: true });
  for (const retry of retries) {
    if (context.isSpent) break;
    const found = await attempt(context.parse(retry.correction ?? request.query), retry, search);
    if (found.matches > 0) return { ...found, correction: retry.correction };
  }
  return { ...first, totalExact: !context.isSpent };
}

async function attempt(
  parsed: ParsedQuery,
  { isPartial, headCharacters }: Omit<Relaxation, 'withBoilerplate'>,
  search: Search,
): Promise<Retrieved> {
  const found = await find(parsed, { isPartial, headCharacters, withBoilerplate: false }, search);
  return found.matches > 0 ? found : find(parsed, { isPartial, headCharacters, withBoilerplate: true }, search);
}

async function find(parsed: ParsedQuery, relaxation: Relaxation, search: Search): Promise<Retrieved> {
  const { request, context } = search;
  const planned = context.plan(parsed, relaxation);
  const keys = new Set([...search.pins.keysFor(context.parse(request.query)), ...search.pins.keysFor(parsed)]);
  const pins = [...keys].map((key): Match => ({ kind: 'page', key }));
  const pinned = pins.length > 0 ? await findPinned(pins, parsed, planned, search) : [];
  const matches = pinned.length > 0 ? await context.countQuery(planned, FEW_MATCHES + 1) : undefined;
  const query =
    pinned.length > 0 ? { ...planned, match: allOf([planned.match, { kind: 'not', of: anyOf(pins) }]) } : planned;
  const limit = Math.max(ADJUSTED_HITS, pageEnd(request) - pinned.length, rescoreWindow(search));
  const { candidates, total, totalExact, counts, omissions } = await retrieveBoosted(query, limit, search);
  return {
    query,
    rankings: [candidates],
    pinned,
    matches: matches ?? total,
    total: total + pinned.length,
    totalExact,
    counts,
    omissions,
  };
}

/** A pinned page need not have the query's words, but filters and exclusions hold for it too. */
async function findPinned(pins: Match[], parsed: ParsedQuery, query: IndexQuery, { context }: Search): Promise<Hit[]> {
  const pinned = new Map<Hit['id'], Hit>();
  for (const pin of pins) {
    const match = allOf([pin, ...restrictionsOf(parsed), ...context.filters]);
    const { candidates } = await context.retrieve({ ...query, match }, 1, 0);
    for (const candidate of candidates) pinned.set(candidate.id, { ...candidate, isPinned: true });
  }
  return [...pinned.values()];
}
