import { compareText } from '../../common/index.js';
import type { FacetCount, SearchRequest, SearchResponse } from './api.js';

/** The keyword fields that a request counts its results by. */
export function countedFields({ facets, countBy = [] }: SearchRequest): string[] {
  return facets ? ['host', 'language', 'custom', ...countBy] : countBy;
}

/** `counts` has an entry for each of the counted fields. */
export function countsOf(
  counts: ReadonlyMap<string, number>[],
  request: SearchRequest,
): Pick<SearchResponse, 'facets' | 'counts'> {
  const listOf = (field: string): FacetCount[] => largestFirst(counts[countedFields(request).indexOf(field)]);
  return {
    facets: request.facets ? { hosts: listOf('host'), languages: listOf('language') } : undefined,
    counts: request.countBy && Object.fromEntries(request.countBy.map((field) => [field, listOf(field)])),
  };
}

export function largestFirst(counts: ReadonlyMap<string, number>): FacetCount[] {
  const list = [...counts].filter(([value]) => value !== '').map(([value, count]) => ({ value, count }));
  return list.sort((a, b) => b.count - a.count || compareText(a.value, b.value));
}
