import { type FieldName, FIELDS, type Span, type Zone } from '../../indexer/index.js';
import type { PairClause, ScoringPlan, WordClause } from '../scoring/ScoringPlan.js';
import type { ClauseScores } from '../retrieval/FetchedPage.js';
import type { Omission } from '../retrieval/SearchIndex.js';
import { WEIGHTS } from '../scoring/weights.js';
import type { OpenSearchSession } from './OpenSearchSession.js';
import type { Group } from './planScore.js';
import {
  countLeaves,
  feature,
  filteredRule,
  intervals,
  type Query,
  saturated,
  scripted,
  sequenceRule,
  type Rule,
  wordRule,
} from './queries.js';
import type { TermFields } from './TermFields.js';

/** Only this many of a prefix's words count for proximity. */
const PLACED_TERMS = 16;
const UNCAPPED = 1e9;

/** An `intervals` query scores f / (f + 1) for f matches. This gives what those count in their field. */
const FIELD_FREQUENCY = `double matches = _score / Math.max(1 - _score, 1e-6);
  return Math.min(params.share * matches * doc[params.unit].value, params.cap);`;

const spansOf = (zone: Zone): readonly Span[] => (zone === 'text' ? FIELDS : [zone]);

function fieldFrequency(span: Span, rule: Rule, share = 1): Query {
  const field = span === 'links' || span === 'boilerplate' ? undefined : WEIGHTS.fields[span];
  const cap = field ? field.weight * field.maxCount : UNCAPPED;
  return scripted(intervals(span, rule), FIELD_FREQUENCY, { unit: `units.${span}`, share, cap });
}

function pairQuery({ first, second, distance, zone, weight }: PairClause<Group>): Query {
  const { nearness, window, k1 } = WEIGHTS.proximity;
  const rules = [first, second].map(({ terms }) => wordRule(terms.slice(0, PLACED_TERMS)));
  const cooccurrences: [Rule, number][] = [
    [sequenceRule(rules, distance - 1), 1 - nearness],
    [sequenceRule(rules, window - 1, false), nearness],
  ];
  if (first !== second) cooccurrences.push([filteredRule(rules[0], 'containing', rules[1]), 1 - nearness]);
  const should = spansOf(zone).flatMap((span) =>
    cooccurrences.map(([rule, share]) => fieldFrequency(span, rule, share)),
  );
  return saturated({ bool: { should } }, weight, k1);
}

const named = (name: string, query: Query): Query => ({ bool: { must: query, _name: name } });

/** A scoring plan as clauses of OpenSearch. Of a plan with too many, the lightest are left out. */
export class ScoreQuery {
  readonly omissions: Omission[];
  readonly idfs: number[];
  private readonly words: { clause: WordClause<Group>; query: Query }[];
  private readonly pairs: Query[];
  private readonly rank: Query;

  constructor(plan: ScoringPlan<Group>, termFields: TermFields, mostLeaves: number) {
    this.idfs = plan.idfs;
    let leaves = 1;
    const fits = (query: Query): boolean => (leaves += countLeaves(query)) <= mostLeaves;
    const hasTerms = (...groups: Group[]): boolean => groups.every(({ terms }) => terms.length > 0);
    this.rank = feature('standing', plan.rankWeight, WEIGHTS.pageRank.midpoint);
    this.words = plan.words
      .filter(({ group }) => hasTerms(group))
      .map((clause) => ({ clause, query: termFields.score(clause.group.terms, clause) }))
      .filter(({ query }) => fits(query));
    const scored = new Set(this.words.map(({ clause }) => clause.word));
    const unscored = plan.words.flatMap(({ word, group }) =>
      word === undefined || scored.has(word) || group.pages === 0 ? [] : [word],
    );
    this.omissions = unscored.length > 0 ? [{ kind: 'scores', words: [...new Set(unscored)] }] : [];
    this.pairs = plan.pairs
      .filter(({ first, second }) => hasTerms(first, second))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, mostLeaves)
      .map(pairQuery)
      .filter(fits);
  }

  /** Their scores add up to a page's. */
  get clauses(): Query[] {
    return [this.rank, ...this.words.map(({ query }) => query), ...this.pairs];
  }

  /** OpenSearch gives the score of each clause that has a name. */
  async clauseScores(session: OpenSearchSession, pages: { id: string; pageRank: number }[]): Promise<ClauseScores[]> {
    const ids = pages.map(({ id }) => id);
    const scores = await session.scoreNamed(
      ids,
      this.clauses.map((query, at) => named(String(at), query)),
    );
    const scoreOf = (id: string, clause: number): number => scores.get(id)?.[clause] ?? 0;
    const all = pages.map(({ id, pageRank }): ClauseScores => ({
      words: [],
      proximity: this.pairs.reduce((sum, _, at) => sum + scoreOf(id, 1 + this.words.length + at), 0),
      pageRank: { value: pageRank, score: scoreOf(id, 0) },
    }));
    for (const [at, { clause }] of this.words.entries()) {
      const { word, zone, group } = clause;
      if (ids.every((id) => scoreOf(id, 1 + at) === 0)) continue;
      const byField = (): Query[] => FIELDS.map((span) => named(span, fieldFrequency(span, wordRule(group.terms))));
      const found = word !== undefined && zone === 'text' ? await session.scoreNamed(ids, byField()) : undefined;
      ids.forEach((id, page) => {
        const score = scoreOf(id, 1 + at);
        const frequencies = Object.entries(found?.get(id) ?? {}) as [FieldName, number][];
        if (score > 0) all[page].words.push({ clause, score, frequencies });
      });
    }
    return all;
  }
}
