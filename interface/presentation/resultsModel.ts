import { MAX_RESULTS } from '../../ranker/index.js';
import type { PublishedResponse } from './publishedResults.js';
import { type ScoreParts, scoreParts } from './scoreParts.js';
import type { SearchState } from './SearchState.js';

const PAGES_AROUND = 2;

export interface Paging {
  previous?: string;
  next?: string;
  pages: { number: number; href: string; isCurrent: boolean }[];
}

export interface ResultsModel {
  response: PublishedResponse;
  paging: Paging;
  /** Set on the last page, if there are more results than can be paged through. */
  limit?: number;
  /** For each result. */
  scores: (ScoreParts | undefined)[];
}

export function resultsModel(response: PublishedResponse, state: SearchState): ResultsModel {
  const { total, totalExact, hasMore, results } = response;
  const isPastLimit = total > MAX_RESULTS || (total === MAX_RESULTS && !totalExact);
  return {
    response,
    paging: pagingFor(response, state),
    limit: isPastLimit && !hasMore ? MAX_RESULTS : undefined,
    scores: results.map(({ explanation }) => explanation && scoreParts(explanation)),
  };
}

function pagingFor({ page, size, total, hasMore }: PublishedResponse, state: SearchState): Paging {
  const pageCount = Math.ceil(Math.min(total, MAX_RESULTS) / size);
  if (pageCount < 2 || page > pageCount) return { pages: [] };
  const first = Math.max(1, Math.min(page - PAGES_AROUND, pageCount - 2 * PAGES_AROUND));
  const last = Math.min(pageCount, first + 2 * PAGES_AROUND);
  const numbers = Array.from({ length: last - first + 1 }, (_, at) => first + at);
  return {
    previous: page > 1 ? state.linkWith({ page: page - 1 }) : undefined,
    next: hasMore ? state.linkWith({ page: page + 1 }) : undefined,
    pages: numbers.map((number) => ({ number, href: state.linkWith({ page: number }), isCurrent: number === page })),
  };
}
