import type { IndexQuery } from '../retrieval/SearchIndex.js';
import type { Hit, Search } from './Search.js';

/** It is the same for every page of results, so that paging neither repeats nor skips one. */
const WINDOW = 50;

/** How many of the best candidates are rescored. None are where scores do not give the order. */
export const rescoreWindow = ({ signals, request }: Search): number =>
  signals.length > 0 && request.sort !== 'date' ? WINDOW : 0;

/** Adds the ranking signals to the scores of the best candidates, and orders those anew. The others follow as they were. */
export async function rescore(hits: Hit[], query: IndexQuery, search: Search): Promise<Hit[]> {
  const { context, signals } = search;
  const best = hits.slice(0, rescoreWindow(search));
  if (best.length === 0) return hits;
  const pages = await context.fetch(best, query, { wantsText: signals.some(({ readsText }) => readsText) });
  const rescored = best.flatMap((hit, at): Hit[] => {
    const page = pages[at];
    if (!page) return [];
    const added = signals.map((signal) => ({ name: signal.name, score: signal.score(page, hit.score, query) }));
    return [{ ...hit, signals: added, score: added.reduce((sum, { score }) => sum + score, hit.score) }];
  });
  return [...rescored.sort((a, b) => b.score - a.score), ...hits.slice(best.length)];
}
