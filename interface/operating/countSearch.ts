import type { Analytics } from '../../common/index.js';
import type { SearchResponse } from '../../ranker/index.js';

/** Later pages of results are the same search. `isOnPage`: the search page tells when a result is opened. */
export function countSearch(
  analytics: Analytics | undefined,
  { query, page, total }: SearchResponse,
  isOnPage = false,
): void {
  if (page === 1)
    analytics?.count(query, { searches: 1, empty: Number(total === 0), shown: Number(isOnPage && total > 0) });
}
