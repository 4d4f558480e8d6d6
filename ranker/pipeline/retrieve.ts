import { headCharactersOf } from '../context/headCharacters.js';
import { allOf, anyOf } from '../query/itemMatches.js';
import type { Item, ParsedQuery } from '../query/parseQuery.js';
import { readMessage } from '../query/pastedMessage.js';
import { isSentence } from '../query/queryLength.js';
import { type Relaxation, restrictionsOf } from '../query/QueryPlanner.js';
import { type IndexQuery, type Match, type Retrieval } from '../retrieval/SearchIndex.js';
import { FEW_MATCHES, Speller } from '../suggestions/Speller.js';
import { ADJUSTED_HITS } from './adjust.js';
import { retrieveBoosted } from './boost.js';
import { pageEnd } from './page.js';
import { withStrongPartials } from './partialMatches.js';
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
  /** The query was read as a pasted message, and these quotations in it as no phrases. */
  unquoted?: Item[];
  /** Meaning was meant to count, but its model or vectors failed. */
  lacksMeaning?: boolean;
}

/** Finds the candidates. It relaxes the query step by step until there are some: to boilerplate, to spelling, then to fewer words. */
export async function retrieve(asked: ParsedQuery, search: Search): Promise<Retrieved> {
  const { request, context } = search;
  const asMessage = await attemptAsMessage(asked, false, search);
  if (asMessage) return asMessage;
  // By date, a page with just one of the words would come before those with all.
  const isLong = isSentence(asked) && request.sort !== 'date';
  const headCharacters = isLong ? undefined : await headCharactersOf(request.query, context);
  const first = await attempt(asked, { isPartial: isLong, headCharacters }, search);
  if (first.matches > 0) return first;
  const withoutNames = await attemptAsMessage(asked, true, search);
  if (withoutNames) return withoutNames;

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

async function attemptAsMessage(
  asked: ParsedQuery,
  foundNothing: boolean,
  search: Search,
): Promise<Retrieved | undefined> {
  const message = readMessage(search.request.query, asked, foundNothing);
  if (!message || search.context.isSpent) return undefined;
  const found = await attempt(message.query, { isPartial: true }, search);
  return found.matches > 0 ? { ...found, unquoted: message.unquoted } : undefined;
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
  const limit = Math.max(ADJUSTED_HITS, pageEnd(request) - pinned.length, rescoreWindow(planned, search));
  const unpinned = (query: IndexQuery): IndexQuery =>
    pinned.length > 0 ? { ...query, match: allOf([query.match, { kind: 'not', of: anyOf(pins) }]) } : query;
  const strict = unpinned(planned);
  const full = await retrieveBoosted(strict, limit, search);
  const mayWiden = !relaxation.isPartial && !relaxation.withBoilerplate && request.sort !== 'date';
  const widened = mayWiden ? await withStrongPartials(parsed, planned, full.candidates, search) : undefined;
  const query = widened ? unpinned(widened) : strict;
  const { candidates, total, totalExact, counts, omissions } = widened
    ? await retrieveBoosted(query, limit, search)
    : full;
  return {
    query,
    rankings: [candidates],
    pinned,
    matches: matches ?? full.total,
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
