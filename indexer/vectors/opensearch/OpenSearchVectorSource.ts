import { type Cluster, type ModelPin, quantise } from '../../../common/index.js';
import { documentId } from '../../opensearch/documents.js';
import { isMissingIndex } from '../../opensearch/PageIndex.js';
import type { Neighbour, VectorIndex, VectorSource } from '../VectorStore.js';
import { listVectorIndexes, type VectorDocument } from './vectorIndexes.js';

const CHECK_INTERVAL_MS = 1000;
const TIMEOUT_MS = 10_000;

interface PageHit {
  _score: number;
  _source: Required<VectorDocument>;
  inner_hits: { passages: { hits: { hits: { fields: { 'passages.mark': number[] } }[] } } };
}

/** Searches a cluster's vectors with OpenSearch's own k-NN search. */
export class OpenSearchVectorSource implements VectorSource {
  private newest?: { index: VectorIndex | undefined; at: number };

  constructor(
    private readonly cluster: Cluster,
    private readonly checkIntervalMs = CHECK_INTERVAL_MS,
  ) {}

  async acquire(): Promise<VectorIndex | undefined> {
    if (!this.newest || performance.now() - this.newest.at >= this.checkIntervalMs) {
      const searched = (await listVectorIndexes(this.cluster, TIMEOUT_MS)).find(({ isSearched }) => isSearched);
      this.newest = { index: searched && this.indexOf(searched.name, searched.pin), at: performance.now() };
    }
    return this.newest.index;
  }

  close(): void {}

  /** By its own name and not the alias, so that a query never meets another model's vectors. */
  private indexOf(name: string, pin: ModelPin): VectorIndex {
    const nearest: VectorIndex['nearest'] = (query, limit, keys) =>
      this.search(name, query, limit, keys).catch((error: Error) => {
        if (!isMissingIndex(error)) throw error;
        this.newest = undefined;
        return [];
      });
    return { pin, nearest, release: () => {} };
  }

  private async search(name: string, query: Float32Array, k: number, keys?: readonly string[]): Promise<Neighbour[]> {
    const filter = keys && { terms: { id: keys.map(documentId) } };
    const nested = {
      path: 'passages',
      score_mode: 'max',
      query: { knn: { 'passages.vector': { vector: [...quantise(query)], k, filter } } },
      inner_hits: { size: 1, _source: false, docvalue_fields: ['passages.mark'] },
    };
    const body = { size: k, _source: ['key', 'sequence'], query: { nested } };
    const path = `${name}/_search?allow_partial_search_results=false`;
    const { hits } = await this.cluster.opensearch.call<{ hits: { hits: PageHit[] } }>(path, {
      body,
      timeoutMs: TIMEOUT_MS,
    });
    return hits.hits.map(({ _score, _source: { key, sequence }, inner_hits }) => ({
      key,
      sequence,
      // Lucene's score for a cosine is (1 + cosine) / 2.
      similarity: 2 * _score - 1,
      mark: inner_hits.passages.hits.hits.at(0)?.fields['passages.mark'][0] ?? 0,
    }));
  }
}
