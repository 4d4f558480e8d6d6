import { OpenSearchRefusal } from '../../common/index.js';
import { isMissingIndex, type PageIndex } from '../../indexer/index.js';
import type { Access } from '../retrieval/SearchIndex.js';
import { NoIndexError, RequestError } from '../pipeline/api.js';
import { every, type Query, visiblePages } from './queries.js';

const BUDGET_PER_MS = 1000;
/** How much longer than its own limit an answer may take before OpenSearch counts as down. */
export const GRACE_MS = 10_000;
const LONGEST_MS = 3600_000;

export interface Reply<Aggregations = unknown> {
  took: number;
  timed_out: boolean;
  terminated_early?: boolean;
  hits: { hits: ReplyHit[] };
  aggregations: Aggregations;
  suggest?: Record<string, { options: { text: string; freq: number }[] }[]>;
}

export interface ReplyHit {
  _id: string;
  _score: number;
  fields: Record<string, unknown[] | undefined>;
  matched_queries?: Record<string, number>;
}

export interface Buckets<Key, Extra = unknown> {
  sum_other_doc_count: number;
  buckets: ({ key: Key; doc_count: number } & Extra)[];
}

/** Puts the questions of one request to OpenSearch, within its rights and its budget. */
export class OpenSearchSession {
  constructor(
    readonly index: PageIndex,
    readonly access: Access,
  ) {}

  /** Narrows a query to the pages that may be seen. */
  visible(query: Query): Query {
    return every(visiblePages(this.access.seesPrivate), query);
  }

  async search<Aggregations>(body: object): Promise<Reply<Aggregations>> {
    const { budget } = this.access;
    const limitMs = Math.min(Math.max(1, Math.ceil(budget.left / BUDGET_PER_MS)), LONGEST_MS);
    const reply = await this.send<Aggregations>({ timeout: `${limitMs}ms`, ...body }, limitMs);
    budget.left = reply.timed_out ? 0 : budget.left - reply.took * BUDGET_PER_MS;
    return reply;
  }

  /** For the hits that are chosen. What it takes to show them is bounded, so it is not held to the budget. */
  async scoreNamed(ids: string[], named: Query[]): Promise<Map<string, Record<string, number>>> {
    const query = { bool: { filter: { ids: { values: ids } }, should: named } };
    const { hits } = await this.send({ query, size: ids.length }, 0, '&include_named_queries_score=true');
    return new Map(hits.hits.map((hit) => [hit._id, hit.matched_queries ?? {}]));
  }

  async send<Aggregations>(body: object, limitMs = 0, parameters = ''): Promise<Reply<Aggregations>> {
    try {
      return await this.index.search(
        { size: 0, track_total_hits: false, ...body },
        { timeoutMs: limitMs + GRACE_MS },
        parameters,
      );
    } catch (error) {
      throw explained(error as Error);
    }
  }
}

export function explained(error: Error): Error {
  if (isMissingIndex(error)) return new NoIndexError('There is no index yet. Run crawl, then index.');
  if (error instanceof OpenSearchRefusal && /too_many.*clauses/.test(error.type))
    return new RequestError('query', 'The query has more words than OpenSearch takes at once. Shorten it.');
  return error;
}
