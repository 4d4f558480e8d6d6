import { type OpenSearchFault, OpenSearchRefusal, type ServiceAddress } from '../../common/index.js';
import { isMissingIndex, type PageIndex } from '../../indexer/index.js';
import type { Access } from '../retrieval/SearchIndex.js';
import { NoIndexError, RequestError } from '../retrieval/errors.js';
import { every, type Query, visiblePages } from './queries.js';

const BUDGET_PER_MS = 1000;
/** How much longer than its own limit an answer may take before OpenSearch counts as down. */
export const GRACE_MS = 10_000;
const LONGEST_MS = 3600_000;

export interface Reply<Aggregations = unknown> {
  took: number;
  timed_out: boolean;
  _shards: { total: number; successful: number; failures?: { reason: OpenSearchFault }[] };
  terminated_early?: boolean;
  hits: { hits: ReplyHit[] };
  aggregations: Aggregations;
  suggest?: Record<string, { options: { text: string; freq: number }[] }[]>;
}

export interface ReplyHit {
  _id: string;
  _score: number;
  fields: Record<string, unknown[] | undefined>;
  sort: (number | string)[];
  matched_queries?: Record<string, number>;
}

export const valueOf = <Value>(hit: ReplyHit, field: string): Value | undefined =>
  hit.fields[field]?.[0] as Value | undefined;

export interface Buckets<Key, Extra = unknown> {
  sum_other_doc_count: number;
  buckets: ({ key: Key; doc_count: number } & Extra)[];
}

/** Puts the questions of one request to OpenSearch, within its rights and its budget. */
export class OpenSearchSession {
  constructor(
    readonly index: PageIndex,
    private readonly address: ServiceAddress,
    readonly access: Access,
  ) {}

  /** Narrows a query to the pages that may be seen. */
  visible(query: Query): Query {
    return every(visiblePages(this.access.seesPrivate), query);
  }

  /** When its time is up, it gives what it has found so far, and the budget is spent. It may always take `leastUnits`. */
  async search<Aggregations>(body: object, leastUnits = 0): Promise<Reply<Aggregations>> {
    const { budget } = this.access;
    const limitMs = Math.min(Math.max(1, Math.ceil(Math.max(budget.left, leastUnits) / BUDGET_PER_MS)), LONGEST_MS);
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
      // Without partial results a timeout is an error too, so they are allowed, and the shards are checked here.
      const reply = await this.index.call<Reply<Aggregations>>(
        `_search?allow_partial_search_results=true${parameters}`,
        {
          body: { size: 0, track_total_hits: false, ...body },
          timeoutMs: limitMs + GRACE_MS,
        },
      );
      this.checkShards(reply._shards);
      return reply;
    } catch (error) {
      throw explained(error as Error);
    }
  }

  /** The results of some shards would pass for all. One that no node holds is not listed among the failures. */
  private checkShards({ total, successful, failures = [] }: Reply['_shards']): void {
    if (successful >= total && failures.length === 0) return;
    const refusal = failures.map(({ reason }) => new OpenSearchRefusal(400, reason)).at(0);
    if (refusal && hasTooManyClauses(refusal)) throw refusal;
    const cause = refusal ? ` (${refusal.type})` : '';
    throw this.address.failure(new Error(`only ${successful} of the index's ${total} shards answer${cause}`));
  }
}

const hasTooManyClauses = (error: Error): boolean =>
  error instanceof OpenSearchRefusal && /too_many.*clauses/.test(error.type);

export function explained(error: Error): Error {
  if (isMissingIndex(error)) return new NoIndexError('There is no index yet. Run crawl, then index.');
  if (hasTooManyClauses(error))
    return new RequestError('query', 'The query has more words than OpenSearch takes at once. Shorten it.');
  return error;
}
