import { type FacetCount, MAX_RESULTS } from '../../ranker/index.js';
import { languageName } from './format.js';
import type { PublishedResponse } from './publishedResults.js';
import { type ScoreParts, scoreParts } from './scoreParts.js';
import type { SearchState } from './SearchState.js';

const PAGES_AROUND = 2;
const MAX_FILTER_CHOICES = 40;

export interface Filter {
  /** What its menu says while closed. */
  label: string;
  isActive: boolean;
  choices: { label: string; href: string; count?: number; isCurrent: boolean }[];
}

export interface Paging {
  previous?: string;
  next?: string;
  pages: { number: number; href: string; isCurrent: boolean }[];
}

export interface ResultsModel {
  response: PublishedResponse;
  filters: Filter[];
  paging: Paging;
  /** For each result. */
  scores: (ScoreParts | undefined)[];
}

export function resultsModel(response: PublishedResponse, state: SearchState): ResultsModel {
  const { facets, results } = response;
  const filters = [
    filterFor(state, 'site', 'All sites', facets?.hosts ?? [], (host) => host),
    filterFor(state, 'lang', 'All languages', facets?.languages ?? [], languageName),
  ];
  return {
    response,
    filters: filters.filter((filter) => filter !== undefined),
    paging: pagingFor(response, state),
    scores: results.map(({ explanation }) => explanation && scoreParts(explanation)),
  };
}

/** Undefined when there is nothing to choose between. */
function filterFor(
  state: SearchState,
  field: 'site' | 'lang',
  anyLabel: string,
  counts: FacetCount[],
  labelOf: (value: string) => string,
): Filter | undefined {
  const chosen = state.fields[field];
  // A page may declare a language that is no tag, and so cannot be asked for.
  const usable = counts.filter(({ value }) => field === 'site' || /^[a-z]{2,3}(?:-[a-z\d]{2,8}){0,3}$/.test(value));
  if (chosen === undefined && usable.length < 2) return undefined;
  const choice = (value?: string, count?: number): Filter['choices'][number] => ({
    label: value === undefined ? anyLabel : labelOf(value),
    href: state.linkWith({ [field]: value }),
    count,
    isCurrent: value === chosen,
  });
  return {
    label: choice(chosen).label,
    isActive: chosen !== undefined,
    choices: [choice(), ...usable.slice(0, MAX_FILTER_CHOICES).map(({ value, count }) => choice(value, count))],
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
