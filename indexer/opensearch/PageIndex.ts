import {
  type Cluster,
  InputError,
  type OpenSearchCall,
  type OpenSearchFault,
  OpenSearchRefusal,
  SCHEMA,
  UnknownFormatError,
} from '../../common/index.js';
import { NO_BYTES } from '../support/bytes.js';
import { FIXED_SETTINGS, INDEX_FORMAT, MAPPINGS, OLDEST_INDEX_FORMAT, type UrlDocument } from './documents.js';

const BULK_BYTES = 8 << 20;
/** It is told from an interval that the operator has set by its unusual value. */
const RARE_REFRESH = '31s';
const LINE_FEED = Buffer.from('\n');

export interface IndexedUrl {
  id: string;
  /** The sequence number of its record. An older one never replaces it. */
  version: number;
  document: UrlDocument;
  /** More fields of the document, as members of an object of JSON with a comma after each. */
  analysed?: Uint8Array;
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

const unlessPresent = (error: Error): void => {
  if (!(error instanceof OpenSearchRefusal) || error.type !== 'resource_already_exists_exception') throw error;
};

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
    const shared = { auto_expand_replicas: `0-${settings.replicas}`, ...FIXED_SETTINGS };
    const isOwn = identity?.store === store;
    if (isOwn) {
      if (identity.format === INDEX_FORMAT && identity.schema === _meta.schema) return;
      if (identity.name !== name) await this.replaceByClone(identity.name, name, shared);
      if (await this.extend(mappings)) return;
    } else if (identity && !mayReplace)
      throw new InputError(
        `The index ${this.alias} was built from another database. Check --mysql, or run index --rebuild to replace it.`,
      );
    if (identity) await opensearch.call(isOwn ? name : identity.name, { method: 'DELETE' });
    const body = {
      aliases: { [this.alias]: {} },
      settings: { number_of_shards: settings.shards, ...shared },
      mappings,
    };
    await opensearch.call(name, { method: 'PUT', body }).catch((error: Error) => {
      unlessPresent(error);
      // Another indexer has just made it, or it is a clone that never took its original's place.
      return opensearch.call(`${name}/_alias/${this.alias}`, { method: 'PUT' });
    });
  }

  /** Resolves when they are durable. */
  async write(urls: readonly IndexedUrl[]): Promise<WriteResult[]> {
    const results: WriteResult[] = [];
    let [pieces, bytes]: [Uint8Array[], number] = [[], 0];
    for (const [at, { id, version, document, analysed = NO_BYTES }] of urls.entries()) {
      const action = JSON.stringify({ index: { _id: id, version, version_type: 'external_gte' } });
      const others = Buffer.from(JSON.stringify(document)).subarray(1);
      pieces.push(Buffer.from(`${action}\n{"id_column":"${id}",`), analysed, others, LINE_FEED);
      bytes += analysed.length + others.length;
      if (bytes < BULK_BYTES && at < urls.length - 1) continue;
      const { items } = await this.call<BulkReply>('_bulk?require_alias=true', { body: Buffer.concat(pieces) });
      for (const { index: item } of items) results.push(this.resultOf(item));
      [pieces, bytes] = [[], 0];
    }
    return results;
  }

  /**
   * OpenSearch makes new documents searchable every second, each time as a small segment that it must then merge.
   * That can wait while there is a backlog. What is written is as durable either way.
   */
  async setBacklog(hasBacklog: boolean): Promise<void> {
    type Reply = Record<string, { settings: { index?: { refresh_interval?: string } } } | undefined>;
    const [own] = Object.values(await this.call<Reply>('_settings/index.refresh_interval'));
    if (own?.settings.index?.refresh_interval !== (hasBacklog ? undefined : RARE_REFRESH)) return;
    await this.call('_settings', { method: 'PUT', body: { refresh_interval: hasBacklog ? RARE_REFRESH : null } });
  }

  /** Makes all that was written searchable. */
  async refresh(): Promise<void> {
    await this.call('_refresh', { method: 'POST' });
  }

  /** The version and one value of each of these documents that is searchable. */
  async read<Value>(ids: string[], field: string): Promise<Map<string, { version: number; value?: Value }>> {
    type Hit = { _id?: string; _version: number; fields?: Partial<Record<string, unknown[]>> };
    const body = {
      query: { ids: { values: ids } },
      size: ids.length,
      docvalue_fields: ['id_column', field],
      version: true,
      sort: '_doc',
    };
    const find = async (more: object): Promise<Hit[]> =>
      (await this.search<{ hits: { hits: Hit[] } }>({ ...body, ...more })).hits.hits;
    const idOf = (hit: Hit): string | undefined => hit._id ?? (hit.fields?.id_column?.[0] as string | undefined);
    const quick = await find({ stored_fields: '_none_' });
    // The documents of earlier formats have no such column.
    const hits = quick.every(idOf) ? quick : await find({});
    return new Map(
      hits.map((hit) => [idOf(hit) as string, { version: hit._version, value: hit.fields?.[field]?.[0] as Value }]),
    );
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

  /**
   * An index of an earlier format lacks some fixed settings. Its clone gets them, shares its files, and takes its place
   * at once, so searches go on. Each step may be repeated, after a crash or by another indexer.
   */
  private async replaceByClone(old: string, name: string, settings: object): Promise<void> {
    const { opensearch } = this.cluster;
    try {
      await opensearch.call(`${old}/_block/write`, { method: 'PUT' });
      const body = { settings: { ...settings, 'blocks.write': null } };
      await opensearch.call(`${old}/_clone/${name}`, { body }).catch(unlessPresent);
      // This fails, and so is tried again, until every shard of the clone has its files.
      await opensearch.call(`${name}/_search?size=0&allow_partial_search_results=false`);
      const actions = [{ add: { index: name, alias: this.alias } }, { remove_index: { index: old } }];
      await opensearch.call('_aliases', { body: { actions } });
    } catch (error) {
      if (!isMissingIndex(error)) throw error;
    }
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
