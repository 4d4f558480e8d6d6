import { compareText } from '../../common/index.js';
import type { FacetCount } from '../retrieval/SearchIndex.js';
import { MAX_RESULTS } from '../pipeline/api.js';
import type { OpenSearchSession, Buckets } from './OpenSearchSession.js';
import { none, type Query } from './queries.js';

const MOST_BUCKETS = MAX_RESULTS + 1;
/** A count that is wanted only up to some number looks at this many times more pages, since some fold. */
const FOLDING_ALLOWANCE = 4;

export const IS_FOLDED: Query = { exists: { field: 'fold' } };

type Facet = 'host' | 'language';
type Side = { doc_count: number } & Partial<Record<Facet, Buckets<string, { folds?: { value: number } }>>>;
type Aggregations = { single: Side; folded: Side & { folds: Buckets<number>; distinct: { value: number } } };

/** The matches of one search. Those of a fold group make one result. */
export interface MatchCounts {
  results: number;
  /** Every match was looked at, and so the numbers below are whole. */
  isWhole: boolean;
  /** Whether `results` is exact, and not just a lower bound. */
  isExact: boolean;
  /** The matches of the largest folds. */
  folds: Map<number, number>;
  /** Results by the commonest values. Folded pages count once under each value, as a filter would show them. */
  facets: Record<Facet, Map<string, number>>;
  /** The hosts that have a match that is not folded. */
  singleHosts: string[];
}

export async function countMatches(
  session: OpenSearchSession,
  filter: Query,
  facets: Facet[],
  countUpTo: number,
): Promise<MatchCounts> {
  const byFacet = (aggs?: object): object =>
    Object.fromEntries(facets.map((field) => [field, { terms: { field, size: MOST_BUCKETS }, aggs }]));
  const distinct = { cardinality: { field: 'fold' } };
  const reply = await session.search<Aggregations | undefined>({
    query: filter,
    ...(countUpTo < Infinity && { terminate_after: (countUpTo + 1) * FOLDING_ALLOWANCE }),
    aggs: {
      single: { filter: none(IS_FOLDED), aggs: byFacet() },
      folded: {
        filter: IS_FOLDED,
        aggs: { folds: { terms: { field: 'fold', size: MOST_BUCKETS } }, distinct, ...byFacet({ folds: distinct }) },
      },
    },
  });
  const { single, folded } = reply.aggregations ?? {};
  const hasAllFolds = folded?.folds.sum_other_doc_count === 0;
  const results =
    (single?.doc_count ?? 0) +
    (hasAllFolds
      ? folded.folds.buckets.length
      : Math.max(folded?.distinct.value ?? 0, folded?.folds.buckets.length ?? 0));
  if (reply.terminated_early && results <= countUpTo) return countMatches(session, filter, facets, Infinity);
  const countsOf = (facet: Facet): Map<string, number> => {
    const counts = new Map(single?.[facet]?.buckets.map(({ key, doc_count: count }) => [key, count]));
    for (const { key, folds } of folded?.[facet]?.buckets ?? [])
      counts.set(key, (counts.get(key) ?? 0) + (folds?.value ?? 0));
    return counts;
  };
  const isWhole = !reply.terminated_early && !reply.timed_out;
  return {
    results,
    isWhole,
    isExact: isWhole && hasAllFolds,
    folds: new Map(folded?.folds.buckets.map(({ key, doc_count: count }) => [key, count])),
    facets: { host: countsOf('host'), language: countsOf('language') },
    singleHosts: single?.host?.buckets.map(({ key }) => key) ?? [],
  };
}

/** The largest first. */
export function listFacet(counts: ReadonlyMap<string, number>): FacetCount[] {
  const list = [...counts].filter(([value]) => value !== '').map(([value, count]) => ({ value, count }));
  return list.sort((a, b) => b.count - a.count || compareText(a.value, b.value));
}
