/** Pieces of OpenSearch's query language. */
import { placedTerm, type Span } from '../../indexer/index.js';

export type Query = Record<string, unknown>;

/** OpenSearch refuses a query with more than 1,024 leaves. */
export const MOST_LEAVES = 1000;
const LEAVES = new Set([
  'term',
  'terms',
  'prefix',
  'wildcard',
  'ids',
  'exists',
  'match',
  'match_phrase',
  'match_all',
  'match_none',
  'rank_feature',
]);

export const NOTHING: Query = { match_none: {} };

export const every = (...parts: Query[]): Query => (parts.length === 1 ? parts[0] : { bool: { filter: parts } });
export const none = (part: Query): Query => ({ bool: { must_not: part } });

export function some(parts: Query[]): Query {
  return parts.length > 1 ? { bool: { should: parts, minimum_should_match: 1 } } : (parts[0] ?? NOTHING);
}

/** Scores as the best of the parts that match. */
export const best = (queries: Query[]): Query => (queries.length === 1 ? queries[0] : { dis_max: { queries } });

export const scripted = (query: Query, source: string, params: object): Query => ({
  script_score: { query, script: { source, params } },
});

/** Its score rises with that of `query` towards `weight`, and reaches a half of it at `midpoint`. */
export const saturated = (query: Query, weight: number, midpoint: number): Query =>
  scripted(query, 'params.weight * _score / (_score + params.midpoint)', { weight, midpoint });

/** The same for the value of a rank feature. */
export const feature = (field: string, weight: number, midpoint: number): Query => ({
  rank_feature: { field, boost: weight, saturation: { pivot: midpoint } },
});

export function visiblePages(seesPrivate: boolean): Query {
  return seesPrivate ? { term: { kind: 'page' } } : { term: { private: false } };
}

export function countLeaves(query: unknown): number {
  if (typeof query !== 'object' || query === null) return 0;
  let leaves = 0;
  for (const [name, part] of Object.entries(query) as [string, { filter?: unknown }][])
    leaves += LEAVES.has(name) ? 1 + countLeaves(part.filter) : countLeaves(part);
  return leaves;
}

/** A rule of an `intervals` query. */
export type Rule = Partial<Record<'match' | 'any_of' | 'all_of', object>>;

export const termRule = (placed: string): Rule => ({ match: { query: placed } });
export const anyRule = (rules: Rule[]): Rule => (rules.length === 1 ? rules[0] : { any_of: { intervals: rules } });
export const wordRule = (terms: readonly string[]): Rule => anyRule([...new Set(terms.map(placedTerm))].map(termRule));
export const sequenceRule = (rules: Rule[], gaps = 0, ordered = true): Rule => ({
  all_of: { intervals: rules, max_gaps: gaps, ordered },
});

/** Where `rule` stands in this relation to `other`. */
export function filteredRule(rule: Rule, relation: 'containing' | 'not_overlapping', other: Rule): Rule {
  return Object.fromEntries(
    Object.entries(rule).map(([kind, body]) => [kind, { ...body, filter: { [relation]: other } }]),
  );
}

export const intervals = (span: Span, rule: Rule): Query => ({ intervals: { [`placed.${span}`]: rule } });
