import { crc32 } from 'node:zlib';
import QuickLRU from 'quick-lru';
import { allOver, type Cluster, type ModelPin, type OpenSearchCall, type Passage } from '../../../common/index.js';
import { documentId } from '../../opensearch/documents.js';
import type { ListedPage, PageVersion, VectorStore, VectorWriter } from '../VectorStore.js';
import {
  createVectorIndex,
  listVectorIndexes,
  type StoredPassage,
  vectorAlias,
  type VectorDocument,
  vectorIndexName,
} from './vectorIndexes.js';

const PAGES_AT_ONCE = 2000;
const HASHES_AT_ONCE = 50;
/** A page that was just written cannot be searched yet, so the latest vectors are remembered here too. */
const RECENT_VECTORS = 5000;
const CLAIM_LEASES = 4;

interface Hits<Hit> {
  hits: { hits: Hit[] };
}

interface Fetched {
  found: boolean;
  _seq_no: number;
  _primary_term: number;
  _source: VectorDocument;
}

/** The vectors of a cluster. Several indexers share the work, page by page. */
export class OpenSearchVectorStore implements VectorStore {
  constructor(private readonly cluster: Cluster) {}

  async wantedModel(): Promise<ModelPin | undefined> {
    return (await listVectorIndexes(this.cluster)).at(-1)?.pin;
  }

  async open(pin: ModelPin, recipe: string): Promise<VectorWriter> {
    const { cluster } = this;
    const name = vectorIndexName(cluster, pin);
    const indexes = await listVectorIndexes(cluster);
    const serving = indexes.find(({ isSearched }) => isSearched)?.name;
    // The unfinished vectors of a model that was given up.
    for (const other of indexes)
      if (other.name !== name && other.name !== serving)
        await cluster.opensearch.call(other.name, { method: 'DELETE' });
    if (!indexes.some((index) => index.name === name)) await createVectorIndex(cluster, pin, serving === undefined);
    return new OpenSearchVectorWriter(cluster, name, serving ?? name, crc32(recipe));
  }

  async clear(): Promise<void> {
    for (const { name } of await listVectorIndexes(this.cluster))
      await this.cluster.opensearch.call(name, { method: 'DELETE' });
  }
}

class OpenSearchVectorWriter implements VectorWriter {
  private readonly recent = new QuickLRU<string, Promise<number[]>>({ maxSize: RECENT_VECTORS });

  constructor(
    private readonly cluster: Cluster,
    private readonly name: string,
    private serving: string,
    private readonly recipe: number,
  ) {}

  async keepOnly(pages: readonly ListedPage[]): Promise<ListedPage[]> {
    const listed = new Map(pages.map((page) => [page.key, page]));
    const done = new Set<string>();
    for (const index of new Set([this.serving, this.name])) {
      for await (const documents of this.scan(index)) {
        const gone = documents.filter(({ key }) => !listed.has(key));
        if (gone.length > 0) {
          await this.bulk(gone.map(({ key }) => ({ delete: { _index: index, _id: documentId(key) } })));
          await this.cluster.opensearch.call(`${index}/_refresh`, { method: 'POST' });
        }
        for (const document of index === this.name ? documents : [])
          if (this.isCurrent(document, listed.get(document.key))) done.add(document.key);
      }
    }
    return pages.filter(({ key }) => !done.has(key));
  }

  /** A claim is a time on the page's document, written only if nobody else has written that meanwhile. */
  async claim(page: PageVersion, work: () => Promise<void>): Promise<boolean> {
    const { key } = page;
    const _id = documentId(key);
    const { found, _source, _seq_no, _primary_term } = await this.call<Fetched>(
      `_doc/${_id}?_source_excludes=passages`,
    );
    if (found && this.isCurrent(_source, page)) return true;
    if (
      found &&
      Math.abs(Date.now() - (_source.claimedAt ?? 0)) < this.cluster.settings.leaseTime * 1000 * CLAIM_LEASES
    )
      return false;
    const [target, claimedAt] = [{ _index: this.name, _id }, Date.now()];
    const claim = found
      ? [{ update: { ...target, if_seq_no: _seq_no, if_primary_term: _primary_term } }, { doc: { claimedAt } }]
      : [{ create: target }, { id: _id, key, claimedAt }];
    if (!(await this.bulk(claim))) return false;
    await work().catch(async (error: unknown) => {
      await this.bulk([{ update: target }, { doc: { claimedAt: 0 } }]).catch(() => undefined);
      throw error;
    });
    return true;
  }

  async put(
    { key, sequence }: PageVersion,
    passages: readonly Passage[],
    embed: (passage: Passage) => Promise<Int8Array>,
  ): Promise<void> {
    const stored: StoredPassage[] = [];
    for (let start = 0; start < passages.length; start += HASHES_AT_ONCE) {
      const some = passages
        .slice(start, start + HASHES_AT_ONCE)
        .map((passage) => ({ passage, hash: textOf(passage.hash) }));
      await this.recall(some.map(({ hash }) => hash).filter((hash) => !this.recent.has(hash)));
      const vectorOf = async ({ passage, hash }: (typeof some)[number]): Promise<StoredPassage> => {
        const vector = this.recent.get(hash) ?? embed(passage).then((bytes) => [...bytes]);
        this.recent.set(hash, vector);
        return { hash, mark: passage.mark, vector: await vector };
      };
      stored.push(...(await allOver(some.map(vectorOf))));
    }
    const id = documentId(key);
    await this.bulk([
      { index: { _index: this.name, _id: id } },
      { id, key, sequence, recipe: this.recipe, passages: stored },
    ]);
  }

  async publish(isComplete: boolean): Promise<void> {
    const { cluster, name, serving } = this;
    await this.call('_refresh', { method: 'POST' });
    if (!isComplete || serving === name) return;
    // Another indexer may have been first, and then the old index is gone.
    const old = (await listVectorIndexes(cluster)).filter((index) => index.name === serving);
    const actions = [
      { add: { index: name, alias: vectorAlias(cluster) } },
      ...old.map(() => ({ remove_index: { index: serving } })),
    ];
    await cluster.opensearch.call('_aliases', { body: { actions } });
    this.serving = name;
  }

  close(): void {}

  private isCurrent({ sequence = 0, recipe }: VectorDocument, page?: PageVersion): boolean {
    return page !== undefined && sequence >= page.sequence && recipe === this.recipe;
  }

  /** Takes the vectors of these hashes from whichever pages have them. */
  private async recall(hashes: string[]): Promise<void> {
    if (hashes.length === 0) return;
    type Reply = {
      aggregations: { passages: { known: { hashes: { buckets: { one: Hits<{ _source: StoredPassage }> }[] } } } };
    };
    const filter = { terms: { 'passages.hash': hashes } };
    const byHash = { terms: { field: 'passages.hash', size: hashes.length }, aggs: { one: { top_hits: { size: 1 } } } };
    const body = {
      size: 0,
      query: { nested: { path: 'passages', query: filter } },
      aggs: { passages: { nested: { path: 'passages' }, aggs: { known: { filter, aggs: { hashes: byHash } } } } },
    };
    const { aggregations } = await this.call<Reply>('_search', { body });
    for (const { one } of aggregations.passages.known.hashes.buckets) {
      const { hash, vector } = one.hits.hits[0]._source;
      this.recent.set(hash, Promise.resolve(vector));
    }
  }

  private async *scan(index: string): AsyncGenerator<VectorDocument[]> {
    const { opensearch } = this.cluster;
    await opensearch.call(`${index}/_refresh`, { method: 'POST' });
    for (let after: string[] | undefined; ;) {
      const body = { size: PAGES_AT_ONCE, _source: { excludes: ['passages'] }, sort: 'id', search_after: after };
      const path = `${index}/_search?allow_partial_search_results=false`;
      const { hits } = await opensearch.call<Hits<{ _source: VectorDocument; sort: string[] }>>(path, { body });
      if (hits.hits.length === 0) return;
      after = hits.hits.at(-1)?.sort;
      yield hits.hits.map(({ _source }) => _source);
    }
  }

  /** Resolves to false if another indexer wrote first. */
  private async bulk(lines: object[]): Promise<boolean> {
    type Reply = { items: Record<string, { status: number; error?: { type: string } }>[] };
    const { opensearch } = this.cluster;
    const body = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    const failed = (await opensearch.call<Reply>('_bulk', { body })).items
      .flatMap((item) => Object.values(item))
      .find(({ error }) => error);
    if (!failed || failed.status === 409) return !failed;
    throw opensearch.address.failure(new Error(`it answers HTTP ${failed.status} (${failed.error?.type})`));
  }

  private call<Reply>(endpoint: string, options?: OpenSearchCall): Promise<Reply> {
    return this.cluster.opensearch.call(`${this.name}/${endpoint}`, options);
  }
}

const textOf = (hash: string): string => Buffer.from(hash, 'latin1').toString('base64url');
