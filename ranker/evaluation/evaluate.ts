import { normaliseEscapes, targetOf } from '../../common/index.js';
import type { Scope, SearchRequest } from '../pipeline/api.js';
import { keyOfUrl } from '../query/Pins.js';
import type { SearchService } from '../service/SearchService.js';
import type { JudgedQuery } from './judgedQueries.js';
import { JUDGED_DEPTH, mean, normalisedGain, reciprocalRank } from './metrics.js';

export interface QueryScore {
  query: string;
  /** The place of the first right page, from 1; null if none is among the first ten. */
  rank: number | null;
  reciprocalRank: number;
  ndcg: number;
  expected: string[];
  /** The URL of the first result; null if there was none. */
  first: string | null;
}

export interface Evaluation {
  /** Means over the queries, each of the first ten results. */
  mrr: number;
  ndcg: number;
  /** The shares of queries with a right page first, and among the first ten. */
  first: number;
  topTen: number;
  scores: QueryScore[];
}

/** Runs judged queries as a searcher would, with private pages seen and results not grouped. */
export async function evaluate(
  service: SearchService,
  judged: readonly JudgedQuery[],
  scope: Scope & Pick<SearchRequest, 'mode'> = {},
): Promise<Evaluation> {
  const scores: QueryScore[] = [];
  for (const { query, gains } of judged) {
    const request = { ...scope, query, size: JUDGED_DEPTH, seesPrivate: true, group: false, snippets: false };
    const { results } = await service.search(request);
    const unfound = await Promise.all(
      [...gains].map(async ([page, gain]) => ({ gain, names: await namer(service, page) })),
    );
    const found = results.map(({ url }) => {
      const at = unfound.findIndex(({ names }) => names(url));
      return at < 0 ? 0 : unfound.splice(at, 1)[0].gain;
    });
    const reciprocal = reciprocalRank(found);
    scores.push({
      query,
      rank: reciprocal === 0 ? null : Math.round(1 / reciprocal),
      reciprocalRank: reciprocal,
      ndcg: normalisedGain(found, [...gains.values()]),
      expected: [...gains.keys()],
      first: results[0]?.url ?? null,
    });
  }
  return summarise(scores);
}

export function summarise(scores: QueryScore[]): Evaluation {
  return {
    mrr: mean(scores.map((score) => score.reciprocalRank)),
    ndcg: mean(scores.map((score) => score.ndcg)),
    first: mean(scores.map(({ rank }) => (rank === 1 ? 1 : 0))),
    topTen: mean(scores.map(({ rank }) => (rank === null ? 0 : 1))),
    scores,
  };
}

/** Tells whether a URL is the judged page: a whole URL or an alias of it, a path from the root, or the end of a path. */
async function namer(service: SearchService, page: string): Promise<(url: string) => boolean> {
  const key = keyOfUrl(page);
  if (key !== undefined) {
    const indexed = await service.page(page, true);
    return (url) => url === indexed?.url;
  }
  const spell = (url: string): string => normaliseEscapes(url).replace(/(?<=\/)index\.html?$/, '');
  const path = spell(targetOf(keyOfUrl(`http://host/${page.replace(/^\.?\/+/, '')}`) as string));
  const isFromRoot = page.startsWith('/') || path === '/';
  return (url) => (isFromRoot ? spell(targetOf(url)) === path : spell(url).endsWith(path));
}
