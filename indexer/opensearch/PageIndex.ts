import {
  type Cluster,
  InputError,
  type OpenSearchCall,
  type OpenSearchFault,
  OpenSearchRefusal,
  SCHEMA,
  UnknownFormatError,
} from '../../common/index.js';
import { ANALYSIS, INDEX_FORMAT, MAPPINGS, OLDEST_INDEX_FORMAT, type UrlDocument } from './documents.js';

const BULK_LENGTH = 4 << 20;

export interface IndexedUrl {
  id: string;
  /** The sequence number of its record. An older one never replaces it. */
  version: number;
  document: UrlDocument;
}

/** What became of a document: new, in place of another, too old, or refused with this reason. */
export type WriteResult = 'created' | 'updated' | 'outdated' | { refusal: string };

export interface IndexIdentity {
  format: number;
  /** The id of the page store that it is built from. */
  store: string;
  /** The fingerprint of the schema that its mapping was made from. */
  schema?: string;
}

interface BulkReply {
  items: { index: { status: number; result: 'created' | 'updated'; error?: OpenSearchFault } }[];
}

export const isMissingIndex = (error: unknown): boolean =>
  error instanceof OpenSearchRefusal && error.type === 'index_not_found_exception';

/** A cluster's index in OpenSearch. It is reached through an alias, so that no write can make one with guessed mappings. */
export class PageIndex {
  readonly alias: string;

  constructor(private readonly cluster: Cluster) {
    this.alias = `${cluster.settings.clusterName}-pages`;
  }

  call<Reply>(endpoint: string, options?: OpenSearchCall): Promise<Reply> {
    return this.cluster.opensearch.call(`${this.alias}/${endpoint}`, options);
  }

  /** A shard that does not answer fails it, since a part of the results would pass for all. */
  search<Reply>(body: object, options?: OpenSearchCall, parameters = ''): Promise<Reply> {
    return this.call(`_search?allow_partial_search_results=false${parameters}`, { body, ...options });
  }

  /** Undefined if there is no index. */
  async identity(options?: OpenSearchCall): Promise<(IndexIdentity & { name: string }) | undefined> {
    type Reply = Record<string, { mappings: { _meta?: IndexIdentity } }>;
    const reply = await this.call<Reply>('_mapping', options).catch((error: Error) =>
      isMissingIndex(error) ? undefined : Promise.reject(error),
    );
    if (!reply) return undefined;
    const [[name, { mappings }]] = Object.entries(reply);
    const identity = mappings._meta;
    if (identity && identity.format >= OLDEST_INDEX_FORMAT && identity.format <= INDEX_FORMAT)
      return { ...identity, name };
    throw new UnknownFormatError(
      `The index ${this.alias}`,
      identity?.format,
      INDEX_FORMAT,
      'give another --cluster-name',
    );
  }

  /**
   * Makes the index if there is none, and brings an older mapping up to date. An index that was built from another
   * store is replaced only when that is asked for.
   */
  async ensure(store: string, mayReplace = false): Promise<void> {
    const { opensearch, settings } = this.cluster;
    const name = `${this.alias}-${INDEX_FORMAT}`;
    const identity = await this.identity();
    const _meta: IndexIdentity = { format: INDEX_FORMAT, store, schema: SCHEMA.fingerprint };
    const mappings = { ...MAPPINGS, _meta };
    if (identity?.store === store) {
      if (identity.format === INDEX_FORMAT && identity.schema === _meta.schema) return;
      if (await this.extend(mappings)) return;
    } else if (identity && !mayReplace)
      throw new InputError(
        `The index ${this.alias} was built from another database. Check --mysql, or run index --rebuild to replace it.`,
      );
    if (identity) await opensearch.call(identity.name, { method: 'DELETE' });
    const body = {
      aliases: { [this.alias]: {} },
      settings: {
        number_of_shards: settings.shards,
        auto_expand_replicas: `0-${settings.replicas}`,
        analysis: ANALYSIS,
      },
      mappings,
    };
    await opensearch.call(name, { method: 'PUT', body }).catch((error: Error) => {
      if (!(error instanceof OpenSearchRefusal) || error.type !== 'resource_already_exists_exception') throw error;
    });
  }

  /** Resolves when they are durable. */
  async write(urls: readonly IndexedUrl[]): Promise<WriteResult[]> {
    const results: WriteResult[] = [];
    let lines = '';
    for (const [at, { id, version, document }] of urls.entries()) {
      lines += `${JSON.stringify({ index: { _id: id, version, version_type: 'external_gte' } })}\n${JSON.stringify(document)}\n`;
      if (lines.length < BULK_LENGTH && at < urls.length - 1) continue;
      const { items } = await this.call<BulkReply>('_bulk?require_alias=true', { body: lines });
      for (const { index: item } of items) results.push(this.resultOf(item));
      lines = '';
    }
    return results;
  }

  /** Makes all that was written searchable. */
  async refresh(): Promise<void> {
    await this.call('_refresh', { method: 'POST' });
  }

  /** The version and one value of each of these documents that is searchable. */
  async read<Value>(ids: string[], field: string): Promise<Map<string, { version: number; value?: Value }>> {
    type Reply = { hits: { hits: { _id: string; _version: number; fields?: Record<string, Value[]> }[] } };
    const { hits } = await this.search<Reply>({
      query: { ids: { values: ids } },
      size: ids.length,
      docvalue_fields: [field],
      version: true,
      sort: '_doc',
    });
    return new Map(hits.hits.map((hit) => [hit._id, { version: hit._version, value: hit.fields?.[field][0] }]));
  }

  async countPages(): Promise<number> {
    const body = { size: 0, track_total_hits: true, query: { term: { kind: 'page' } } };
    return (await this.search<{ hits: { total: { value: number } } }>(body)).hits.total.value;
  }

  /** Of the primary shards. */
  async measure(): Promise<{ bytes: number; segments: number }> {
    type Reply = { _all: { primaries: { store?: { size_in_bytes: number }; segments?: { count: number } } } };
    const { store, segments } = (await this.call<Reply>('_stats/store,segments'))._all.primaries;
    return { bytes: store?.size_in_bytes ?? 0, segments: segments?.count ?? 0 };
  }

  /** False if a field has changed its kind, which only a new index can follow. That is filled from the store. */
  private async extend(mappings: object): Promise<boolean> {
    try {
      await this.call('_mapping', { method: 'PUT', body: mappings });
      return true;
    } catch (error) {
      if (error instanceof OpenSearchRefusal && error.type === 'illegal_argument_exception') return false;
      throw error;
    }
  }

  private resultOf({ status, result, error }: BulkReply['items'][number]['index']): WriteResult {
    if (!error) return result;
    if (status === 409) return 'outdated';
    const { message } = new OpenSearchRefusal(status, error);
    // A mapping that lacks a field is no fault of the page, which must not be dropped for it.
    if (status === 400 && error.type !== 'strict_dynamic_mapping_exception') return { refusal: message };
    throw this.cluster.opensearch.address.failure(new Error(`it answers HTTP ${status} (${error.type})`));
  }
}
