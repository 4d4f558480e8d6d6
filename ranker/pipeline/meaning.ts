import { urlKey } from '../../common/index.js';
import { selection } from '../context/SearchContext.js';
import type { ClosePage, MeaningQuery } from '../meaning/MeaningSearch.js';
import { allOf, anyOf, isPlain } from '../query/itemMatches.js';
import type { Item, ParsedQuery } from '../query/parseQuery.js';
import { restrictionsOf } from '../query/QueryPlanner.js';
import { type IndexQuery, type Match, MAX_RESULTS } from '../retrieval/SearchIndex.js';
import { narrowed, retrieveBoosted } from './boost.js';
import type { Retrieved } from './retrieve.js';
import type { Hit, Search } from './Search.js';

/** It is the same for every page of results, so that paging neither repeats nor skips one. */
const NEIGHBOURS = 50;
/** With fewer of them left by the filters, the search is repeated among the pages that pass. */
const ENOUGH_NEIGHBOURS = 20;
/** A name or a code. What is near it in meaning is not what was asked for. */
const IDENTIFIER = /^\S*(?:\d|\w[_.:/]+\w|\p{Ll}\p{Lu})\S*$|^\P{L}+$/u;

/** A page that is close to the query, as the word index knows it. */
interface CloseHit {
  hit: Hit;
  page: ClosePage;
}

/** Adds a ranking by meaning to that by words. Phrases, operators, filters and privacy hold for it too. */
export async function retrieveByMeaning(asked: ParsedQuery, found: Retrieved, search: Search): Promise<Retrieved> {
  const { request, context, meaning } = search;
  if (!meaning || request.mode === 'words' || request.sort === 'date' || context.isSpent) return found;
  const parsed = found.correction === undefined ? asked : context.parse(found.correction);
  const text = parsed.clauses
    .flat()
    .flatMap(({ text, filter }) => (filter ? [] : text))
    .join(' ');
  if (!parsed.clauses.some(isLoose) || IDENTIFIER.test(text)) return found;

  const firm = firmMatch(parsed, found, search);
  const close = await meaning.use(text, async (query) =>
    query.isNonsense && found.matches === 0 ? [] : findClose(query, firm, found.query, search),
  );
  if (close instanceof Error) return { ...found, lacksMeaning: true };
  return close?.length ? withRanking(found, close, search) : found;
}

const isLoose = (clause: Item[]): boolean =>
  clause.every((item) => isPlain(item) && !item.isRequired && !item.isPrefix);

/** What a page must match, however close it is. Undefined if that is nothing. */
function firmMatch(parsed: ParsedQuery, { pinned }: Retrieved, search: Search): Match | undefined {
  const { request, context, pins } = search;
  const clauses = parsed.clauses.filter((clause) => !isLoose(clause));
  const parts =
    clauses.length > 0
      ? [context.plan({ ...parsed, clauses }, { isPartial: false, withBoilerplate: false }).match]
      : [...restrictionsOf(parsed), ...context.filters];
  const pinnedKeys =
    pinned.length > 0 ? [context.parse(request.query), parsed].flatMap((each) => pins.keysFor(each)) : [];
  parts.push(...pinnedKeys.map((key): Match => ({ kind: 'not', of: { kind: 'page', key } })));
  return parts.length > 0 ? allOf(parts) : undefined;
}

async function findClose(
  query: MeaningQuery,
  firm: Match | undefined,
  words: IndexQuery,
  search: Search,
): Promise<CloseHit[]> {
  const { context, weights } = search;
  const closest = async (limit: number, keys?: string[]): Promise<ClosePage[]> =>
    (await query.closest(limit, keys)).filter(({ closeness }) => closeness > weights.meaning.leastRelated);
  const pages = await closest(NEIGHBOURS);
  const close = await asHits(pages, firm, words, search);
  if (close.length >= ENOUGH_NEIGHBOURS || pages.length < NEIGHBOURS) return close;

  const passing = selection(firm ?? allOf([]));
  const isNarrow = (await context.countQuery(passing, MAX_RESULTS)) < MAX_RESULTS;
  const keys = isNarrow
    ? (await context.bestPages(passing, MAX_RESULTS)).map(({ page }) => urlKey(page.url))
    : undefined;
  if (keys?.length === 0) return [];
  return (await asHits(await closest(keys ? NEIGHBOURS : MAX_RESULTS, keys), firm, words, search)).slice(0, NEIGHBOURS);
}

/** Leaves out what the searcher may not see, and pages whose vectors are of another version than the one indexed. */
async function asHits(
  pages: ClosePage[],
  firm: Match | undefined,
  words: IndexQuery,
  search: Search,
): Promise<CloseHit[]> {
  if (pages.length === 0) return [];
  const byKey = new Map(pages.map((page) => [page.key, page]));
  const query = narrowed({ ...words, match: { kind: 'pages', keys: [...byKey.keys()] } }, firm);
  const { candidates } = await retrieveBoosted(query, pages.length, { ...search, request: uncounted(search) });
  const fetched = await search.context.fetch(candidates, query, {});
  const close = candidates.flatMap((hit, at) => {
    const indexed = fetched[at]?.page;
    const page = indexed && byKey.get(urlKey(indexed.url));
    return page && page.sequence === indexed.sequence ? [{ hit, page }] : [];
  });
  return close.sort((a, b) => b.page.closeness - a.page.closeness);
}

const uncounted = ({ request }: Search): Search['request'] => ({
  ...request,
  group: false,
  facets: false,
  countBy: undefined,
});

/** The closest page gains a share of the best score by words, and the others less, down to nothing for the last. */
async function withRanking(found: Retrieved, close: CloseHit[], search: Search): Promise<Retrieved> {
  const { share, leastRelated, leastAlone, reach, leastSpread } = search.weights.meaning;
  const [byWords] = found.rankings;
  const best = close[0].page.closeness;
  const last = close.length < ENOUGH_NEIGHBOURS ? leastRelated : close[close.length - 1].page.closeness;
  const scale = (byWords.at(0)?.score || 1) * (found.query.isSentence ? share.sentence : share.words);

  // Without the query's words, only a page that is nearly as close as the closest is a result.
  const keys = close.flatMap(({ page }) => (page.closeness >= Math.max(leastAlone, best - reach) ? page.key : []));
  const query = { ...found.query, match: anyOf([found.query.match, { kind: 'pages', keys }]) };
  const all = keys.length > 0 ? await retrieveBoosted(query, Math.max(1, byWords.length), search) : undefined;
  const closeOnes = narrowed(query, { kind: 'pages', keys: close.map(({ page }) => page.key) });
  const matching = new Set((await search.context.retrieve(closeOnes, close.length, 0)).candidates.map(({ id }) => id));
  const results = close.filter(({ hit }) => matching.has(hit.id));

  const byMeaning = results.map(({ hit, page }): Hit => {
    const gain = (scale * (hit.boost ?? 1) * (page.closeness - last)) / Math.max(best - last, leastSpread);
    return { ...hit, meaning: { score: gain, mark: page.mark } };
  });
  if (!all) return { ...found, rankings: [byWords, byMeaning] };
  const { candidates, total, totalExact, counts } = all;
  return { ...found, query, rankings: [candidates, byMeaning], total: total + found.pinned.length, totalExact, counts };
}
