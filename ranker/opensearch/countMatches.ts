import { MAX_RESULTS } from '../retrieval/SearchIndex.js';
import type { Buckets, OpenSearchSession } from './OpenSearchSession.js';
import { none, NOTHING, type Query } from './queries.js';

const MOST_BUCKETS = MAX_RESULTS + 1;
/** A count that is wanted only up to some number looks at this many times more pages, since some are duplicates. */
const DUPLICATE_ALLOWANCE = 4;

/** The field with the number of a page's duplicate group. */
export const GROUP_FIELD = 'fold';
export const IS_DUPLICATE: Query = { exists: { field: GROUP_FIELD } };

type Facets = { doc_count: number } & Partial<
  Record<`by_${string}`, Buckets<string, { distinct?: { value: number } }>>
>;
type Aggregations = { singles: Facets; duplicates: Facets & { groups: Buckets<number>; distinct: { value: number } } };

/** The matches of one search. Those of a duplicate group make one result. */
export interface MatchCounts {
  results: number;
  /** Every match was looked at, and so the numbers below are whole. */
  isWhole: boolean;
  /** Whether `results` is exact, and not just a lower bound. */
  isExact: boolean;
  /** Of the largest duplicate groups. */
  groupMatches: Map<number, number>;
  /** Results by a field's commonest values. A duplicate group counts once under each, as a filter would show it. */
  byValue(field: string): Map<string, number>;
  /** The hosts that have a match in no duplicate group. */
  singleHosts: string[];
}

export async function countMatches(
  session: OpenSearchSession,
  filter: Query,
  fields: readonly string[],
  countUpTo: number,
  collapses: boolean,
): Promise<MatchCounts> {
  const byField = (aggs?: object): object =>
    Object.fromEntries(fields.map((field) => [`by_${field}`, { terms: { field, size: MOST_BUCKETS }, aggs }]));
  const isDuplicate = collapses ? IS_DUPLICATE : NOTHING;
  const distinct = { cardinality: { field: GROUP_FIELD } };
  const groups = { terms: { field: GROUP_FIELD, size: MOST_BUCKETS } };
  const reply = await session.search<Aggregations | undefined>({
    query: filter,
    ...(countUpTo < Infinity && { terminate_after: (countUpTo + 1) * DUPLICATE_ALLOWANCE }),
    aggs: {
      singles: { filter: none(isDuplicate), aggs: byField() },
      duplicates: { filter: isDuplicate, aggs: { groups, distinct, ...byField({ distinct }) } },
    },
  });
  const { singles, duplicates } = reply.aggregations ?? {};
  const listed = duplicates?.groups.buckets ?? [];
  const hasAllGroups = duplicates?.groups.sum_other_doc_count === 0;
  const results =
    (singles?.doc_count ?? 0) + Math.max(listed.length, hasAllGroups ? 0 : (duplicates?.distinct.value ?? 0));
  if (reply.terminated_early && !reply.timed_out && results <= countUpTo)
    return countMatches(session, filter, fields, Infinity, collapses);
  const isWhole = !reply.terminated_early && !reply.timed_out;
  return {
    results,
    isWhole,
    isExact: isWhole && hasAllGroups,
    groupMatches: new Map(listed.map(({ key, doc_count: count }) => [key, count])),
    byValue(field) {
      const counts = new Map(singles?.[`by_${field}`]?.buckets.map(({ key, doc_count: count }) => [key, count]));
      for (const bucket of duplicates?.[`by_${field}`]?.buckets ?? [])
        counts.set(bucket.key, (counts.get(bucket.key) ?? 0) + (bucket.distinct?.value ?? 0));
      return counts;
    },
    singleHosts: singles?.by_host?.buckets.map(({ key }) => key) ?? [],
  };
}
