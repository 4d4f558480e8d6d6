import { MAX_RESULTS } from '../retrieval/SearchIndex.js';
import type { SearchResponse } from './api.js';
import { collapse } from './collapse.js';
import { countsOf } from './facets.js';
import { fuse } from './fuse.js';
import { noticesOf } from './notices.js';
import { page } from './page.js';
import { parse } from './parse.js';
import { rescore } from './rescore.js';
import { retrieve } from './retrieve.js';
import type { Search } from './Search.js';
import { snippets } from './snippets.js';
import { suggest } from './suggest.js';

/** The stages of a search, in order. */
export async function runSearch(search: Search): Promise<Omit<SearchResponse, 'tookMs' | 'isManual'>> {
  const { request, context } = search;

  const parsed = await parse(request.query, context);
  const retrieved = await retrieve(parsed, search);
  const fused = fuse(retrieved.rankings);
  const rescored = await rescore(fused, retrieved.query, search);
  const collapsed = collapse(rescored, request.group);
  const shown = page(retrieved.pinned, collapsed, request);
  const results = await snippets(shown, retrieved.query, search);
  const suggestion = await suggest(parsed, retrieved, search);

  const { total, totalExact, correction, query } = retrieved;
  const { facets, counts } = countsOf(retrieved.counts, request);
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
    notices: noticesOf(request.query, parsed, retrieved),
    partial: query.optional.length > 0,
    grouped: request.group,
    cutShort: context.isSpent,
    facets,
    counts,
  };
}
