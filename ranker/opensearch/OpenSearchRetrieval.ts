import { readHead, type StoredText } from '../../indexer/index.js';
import type { Hit, IndexRequest, IndexResponse } from '../retrieval/SearchIndex.js';
import { MAX_RESULTS } from '../pipeline/api.js';
import { QueryMarker } from '../snippets/QueryMarker.js';
import type { OpenSearchSession, ReplyHit } from './OpenSearchSession.js';
import { bestPassage } from '../snippets/bestPassage.js';
import { MatchTranslator } from './MatchTranslator.js';
import { planScore } from './planScore.js';
import { countLeaves, every, MOST_LEAVES, none, type Query } from './queries.js';
import { ScoreQuery } from './ScoreQuery.js';
import type { Statistics } from './Statistics.js';
import { IS_FOLDED, listFacet, type MatchCounts, countMatches } from './countMatches.js';

/** The hash of the URL breaks ties, as in the embedded index. */
const ORDER = [{ _score: 'desc' }, { key: 'asc' }];

const valueOf = <Value>(hit: ReplyHit, field: string): Value | undefined => hit.fields[field]?.[0] as Value | undefined;

/** One search of an index in OpenSearch. */
export class OpenSearchRetrieval {
  private readonly translator: MatchTranslator;

  constructor(
    private readonly session: OpenSearchSession,
    private readonly statistics: Statistics,
    private readonly request: IndexRequest,
  ) {
    this.translator = new MatchTranslator(session.index, statistics, request.query.withBoilerplate);
  }

  async run(): Promise<IndexResponse> {
    const { session, request } = this;
    const { query, limit, groupsByHost, wantsFacets, budget } = request;
    if (budget.left <= 0) return { hits: [], total: 0, totalExact: false };
    const filter = session.visible(await this.translator.translate(query.match));
    const countUpTo = groupsByHost || wantsFacets ? Infinity : request.countUpTo;
    const counts = await countMatches(
      session,
      filter,
      wantsFacets ? ['host', 'language'] : groupsByHost ? ['host'] : [],
      countUpTo,
    );
    const response: IndexResponse = {
      hits: [],
      total: Math.min(counts.results, countUpTo),
      totalExact: counts.isExact && counts.results <= countUpTo,
      facets: wantsFacets
        ? { hosts: listFacet(counts.facets.host), languages: listFacet(counts.facets.language) }
        : undefined,
    };
    if (limit === 0 || counts.results === 0) return response;

    const score = new ScoreQuery(await planScore(session, this.statistics, query), MOST_LEAVES - countLeaves(filter));
    const ranked = (narrowed: Query): object => ({
      query: { bool: { filter: narrowed, should: score.clauses } },
      sort: ORDER,
      docvalue_fields: ['fold', 'host'],
    });
    let shown = filter;
    if (groupsByHost) {
      // A fold's best page stands for it, whatever hosts its other pages are on.
      const body = {
        ...ranked(every(filter, IS_FOLDED)),
        collapse: { field: 'fold' },
        size: MAX_RESULTS,
        stored_fields: [],
      };
      const best = counts.folds.size === 0 ? [] : (await session.search(body)).hits.hits;
      const outdone = every(
        { terms: { fold: best.map((hit) => valueOf(hit, 'fold')) } },
        none({ ids: { values: best.map((hit) => hit._id) } }),
      );
      shown = every(filter, none(outdone));
      response.total = new Set([...counts.singleHosts, ...best.map((hit) => valueOf(hit, 'host'))]).size;
      response.totalExact &&= counts.singleHosts.length <= MAX_RESULTS;
    }
    const { hits } = await session.search({
      ...ranked(shown),
      collapse: { field: groupsByHost ? 'host' : 'group' },
      from: request.offset,
      size: limit,
      stored_fields: request.wantsPassages ? ['head', 'stored'] : ['head'],
    });
    response.totalExact &&= budget.left > 0;
    response.hits = await this.readHits(hits.hits, score, await this.countsFor(hits.hits, filter, counts));
    return response;
  }

  /** The first count may have stopped early, or have left out the folds and hosts that are shown. */
  private async countsFor(
    hits: ReplyHit[],
    filter: Query,
    first: MatchCounts,
  ): Promise<{ folds: MatchCounts['folds']; hosts: Map<string, number> }> {
    const { session, request } = this;
    const folds = hits.flatMap((hit) => valueOf<number>(hit, 'fold') ?? []);
    const hosts = request.groupsByHost ? hits.flatMap((hit) => valueOf<string>(hit, 'host') ?? []) : [];
    const hasFolds = folds.length === 0 || (first.isWhole && folds.every((fold) => first.folds.has(fold)));
    const hasHosts = hosts.length === 0 || first.facets.host.size <= MAX_RESULTS;
    return {
      folds: (hasFolds ? first : await countMatches(session, every(filter, { terms: { fold: folds } }), [], Infinity))
        .folds,
      hosts: (hasHosts
        ? first
        : await countMatches(session, every(filter, { terms: { host: hosts } }), ['host'], Infinity)
      ).facets.host,
    };
  }

  private async readHits(
    hits: ReplyHit[],
    score: ScoreQuery,
    counts: { folds: MatchCounts['folds']; hosts: Map<string, number> },
  ): Promise<Hit[]> {
    const { query, wantsPassages, wantsExplanations, groupsByHost } = this.request;
    if (hits.length === 0) return [];
    const heads = hits.map((hit) => readHead(valueOf(hit, 'head') as string));
    const pages = hits.map(({ _id: id }, at) => ({ id, standing: heads[at].standing }));
    const explanations = wantsExplanations ? await score.explain(this.session, pages, query.words) : [];
    const missing = await this.missingWords(pages.map(({ id }) => id));
    const marker = wantsPassages ? new QueryMarker(query) : undefined;
    return hits.map((hit, at) => ({
      ...heads[at],
      score: hit._score,
      folded: (counts.folds.get(valueOf(hit, 'fold') ?? 0) ?? 1) - 1,
      moreFromHost: groupsByHost ? (counts.hosts.get(valueOf(hit, 'host') as string) ?? 1) - 1 : 0,
      missingWords: missing[at],
      passage:
        marker &&
        bestPassage(
          JSON.parse(valueOf(hit, 'stored') as string) as StoredText,
          heads[at],
          marker,
          query.withBoilerplate,
        ),
      explanation: explanations[at],
    }));
  }

  private async missingWords(ids: string[]): Promise<string[][]> {
    const { optional } = this.request.query;
    const parts = await Promise.all(
      optional.map(async ({ match }, at) => ({
        bool: { filter: await this.translator.translate(match), _name: String(at) },
      })),
    );
    const had = ids.map(() => new Set<string>());
    while (parts.length > 0) {
      let leaves = 0;
      const fitting = parts.filter((part) => (leaves += countLeaves(part)) <= MOST_LEAVES).length;
      const matched = await this.session.scoreNamed(ids, parts.splice(0, Math.max(fitting, 1)));
      ids.forEach((id, page) => Object.keys(matched.get(id) ?? {}).forEach((name) => had[page].add(name)));
    }
    return had.map((names) => optional.filter((_, at) => !names.has(String(at))).map(({ label }) => label));
  }
}
