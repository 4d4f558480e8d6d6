import { MAX_RESULTS } from '../retrieval/SearchIndex.js';
import type { SearchResponse } from './api.js';
import { collapse } from './collapse.js';
import { demote } from './demote.js';
import { countedFields, countsOf } from './facets.js';
import { fuse } from './fuse.js';
import { readIntent } from './intent.js';
import { noticesOf } from './notices.js';
import { withOwnerFacets } from './ownerFacets.js';
import { page } from './page.js';
import { parse } from './parse.js';
import { represent } from './represent.js';
import { rescore } from './rescore.js';
import { retrieve } from './retrieve.js';
import type { Search } from './Search.js';
import { orderSeries } from './series.js';
import { snippets } from './snippets.js';
import { suggest } from './suggest.js';
import { retrieveByMeaning } from './meaning.js';

/** The stages of a search, in order. */
export async function runSearch(search: Search): Promise<Omit<SearchResponse, 'tookMs' | 'isManual'>> {
  const { request, context } = search;

  const parsed = await parse(request.query, context, request.correct);
  const intent = await readIntent(parsed, context);
  const byWords = await retrieve(intent.parsed, search);
  const retrieved = await retrieveByMeaning(intent.parsed, byWords, search);
  const fused = fuse(retrieved.rankings, request.fold);
  const represented = await represent(fused, retrieved.query, intent, search);
  const rescored = await rescore(represented, retrieved.query, search);
  const demoted = await demote(rescored, retrieved.query, intent, search);
  const ordered = await orderSeries(demoted, retrieved.query, intent, search);
  const collapsed = collapse(ordered, request.group, request.fold);
  const shown = page(retrieved.pinned, collapsed, request);
  const results = await snippets(shown, retrieved.query, search);
  const suggestion = await suggest(parsed, retrieved, search);

  const { total, totalExact, correction, query } = retrieved;
  const { facets, counts } = countsOf(retrieved.counts, request);
  const custom = retrieved.counts[countedFields(request).indexOf('custom')];
  return {
    query: request.query,
    total,
    totalExact,
    page: request.page,
    size: request.size,
    hasMore: request.page * request.size < Math.min(total, MAX_RESULTS),
    results,
    correction,
    suggestion,
    notices: noticesOf(request.query, intent, retrieved),
    partial: query.optional.length > 0,
    grouped: request.group,
    cutShort: context.isSpent,
    facets: facets && (await withOwnerFacets(facets, custom, query, search)),
    counts,
  };
}
