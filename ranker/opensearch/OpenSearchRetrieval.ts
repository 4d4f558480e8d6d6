import type { PageRole } from '../../common/index.js';
import { Currency, signalField } from '../../indexer/index.js';
import { type Candidate, MAX_RESULTS, type Retrieval, type RetrievalRequest } from '../retrieval/SearchIndex.js';
import { countMatches, GROUP_FIELD, IS_DUPLICATE, type MatchCounts } from './countMatches.js';
import { type OpenSearchSession, type ReplyHit, valueOf } from './OpenSearchSession.js';
import { every, none, type Query } from './queries.js';
import type { ScoreQuery } from './ScoreQuery.js';

/** However long counting takes, ranking may take this share of the budget, so that there are best results so far. */
const RANKING_SHARE = 0.5;
const CURRENCY_FIELD = signalField('currency');

const groupOf = (hit: ReplyHit): number => valueOf<number>(hit, GROUP_FIELD) ?? 0;
const hostOf = (hit: ReplyHit): string => valueOf(hit, 'host') as string;

/** An index from an earlier release may not have the field yet. */
function sortClause(field: string, descending: boolean): object {
  return { [field]: { order: descending ? 'desc' : 'asc', ...(field !== '_score' && { unmapped_type: 'double' }) } };
}

/** One retrieval from OpenSearch: it counts the pages that pass a filter, then ranks them. */
export class OpenSearchRetrieval {
  private readonly rankingAllowance: number;
  private readonly collapses: boolean;

  constructor(
    private readonly session: OpenSearchSession,
    private readonly request: RetrievalRequest,
    private readonly filter: Query,
  ) {
    this.rankingAllowance = request.budget.left * RANKING_SHARE;
    this.collapses = request.collapses ?? true;
  }

  /** `planScore` is called only if there are pages to rank. */
  async run(planScore: () => Promise<ScoreQuery>): Promise<Retrieval> {
    const { limit, groupsByHost, countBy = [], budget } = this.request;
    const fields = groupsByHost ? ['host', ...countBy] : countBy;
    const countUpTo = fields.length > 0 ? Infinity : this.request.countUpTo;
    const counts = await countMatches(this.session, this.filter, fields, countUpTo, this.collapses);
    const counted: Retrieval = {
      candidates: [],
      total: Math.min(counts.results, countUpTo),
      totalExact: counts.isExact && counts.results <= countUpTo,
      counts: countBy.map((field) => counts.byValue(field)),
      omissions: [],
    };
    if (limit === 0 || (counts.results === 0 && counts.isWhole)) return counted;

    const score = await planScore();
    const { hits, results } = groupsByHost
      ? await this.rankForHosts(score, counts)
      : await this.rank(score, this.filter, this.collapses ? 'group' : 'key', limit).then((best) => ({
          hits: best,
          results: counts.isWhole ? counted.total : Math.max(counted.total, best.length),
        }));
    return {
      ...counted,
      candidates: await this.candidatesOf(hits, counts),
      total: results,
      totalExact: counted.totalExact && budget.left > 0 && (!groupsByHost || counts.singleHosts.length <= MAX_RESULTS),
      omissions: score.omissions,
    };
  }

  /** OpenSearch collapses by one field at a time. The best of each duplicate group and of each host's other pages suffice. */
  private async rankForHosts(score: ScoreQuery, counts: MatchCounts): Promise<{ hits: ReplyHit[]; results: number }> {
    const { filter, request } = this;
    const hasGroups = this.collapses && (counts.groupMatches.size > 0 || !counts.isWhole);
    const ofGroups = hasGroups ? await this.rank(score, every(filter, IS_DUPLICATE), GROUP_FIELD, MAX_RESULTS) : [];
    const others = every(filter, none({ terms: { [GROUP_FIELD]: ofGroups.map(groupOf) } }));
    const hits = [...ofGroups, ...(await this.rank(score, others, 'host', request.limit))];
    return {
      hits: hits.sort((a, b) => this.compare(a, b)),
      results: new Set([...counts.singleHosts, ...hits.map(hostOf)]).size,
    };
  }

  private async rank(score: ScoreQuery, filter: Query, collapseBy: string, size: number): Promise<ReplyHit[]> {
    const body = {
      query: { bool: { filter, should: score.clauses } },
      sort: this.order().map(({ field, descending }) => sortClause(field, descending)),
      track_scores: true,
      collapse: { field: collapseBy },
      size,
      docvalue_fields: [GROUP_FIELD, 'host', 'language', 'role', 'date', CURRENCY_FIELD],
      stored_fields: [],
    };
    return (await this.session.search(body, this.rankingAllowance)).hits.hits;
  }

  /** The hash of the URL breaks ties, as in the embedded index. */
  private order(): { field: string; descending: boolean }[] {
    const { sortBy } = this.request;
    return [...(sortBy ? [sortBy] : []), { field: '_score', descending: true }, { field: 'key', descending: false }];
  }

  private compare(a: ReplyHit, b: ReplyHit): number {
    const at = a.sort.findIndex((value, place) => value !== b.sort[place]);
    return at < 0 ? 0 : (Number(a.sort[at]) - Number(b.sort[at])) * (this.order()[at].descending ? -1 : 1);
  }

  /** The first count may have stopped early, or have left out these groups and hosts. */
  private async candidatesOf(hits: ReplyHit[], first: MatchCounts): Promise<Candidate[]> {
    const recount = (field: string, values: unknown[], fields: string[]): Promise<MatchCounts> =>
      countMatches(this.session, every(this.filter, { terms: { [field]: values } }), fields, Infinity, this.collapses);
    const groups = hits.map(groupOf).filter((group) => this.collapses && group !== 0);
    const hasGroups = groups.every((group) => first.isWhole && first.groupMatches.has(group));
    const { groupMatches } = hasGroups ? first : await recount(GROUP_FIELD, groups, []);
    let hosts = first.byValue('host');
    if (this.request.groupsByHost && hosts.size > MAX_RESULTS)
      hosts = (await recount('host', hits.map(hostOf), ['host'])).byValue('host');
    return hits.map((hit) => ({
      id: hit._id,
      score: hit._score,
      duplicateGroup: groupOf(hit),
      groupMatches: groupMatches.get(groupOf(hit)) ?? 1,
      host: hostOf(hit),
      hostResults: hosts.get(hostOf(hit)) ?? 1,
      language: valueOf<string>(hit, 'language') ?? '',
      role: (valueOf<string>(hit, 'role') || undefined) as PageRole | undefined,
      currency: valueOf<number>(hit, CURRENCY_FIELD) ?? Currency.unversioned,
      date: valueOf<number>(hit, 'date'),
    }));
  }
}
