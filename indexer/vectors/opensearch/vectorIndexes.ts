/*
 * A cluster keeps each model's vectors in an index of their own, NAME-vectors-MODEL, with a document for each page and
 * its passages nested in that. The alias NAME-vectors names the one that is searched.
 */
import {
  type Cluster,
  ModelError,
  modelId,
  type ModelPin,
  OpenSearchRefusal,
  UnknownFormatError,
} from '../../../common/index.js';

const FORMAT = 1;

export interface StoredPassage {
  hash: string;
  mark: number;
  vector: number[];
}

export interface VectorDocument {
  key: string;
  sequence?: number;
  recipe?: number;
  /** When an indexer took the page on. */
  claimedAt?: number;
  passages?: StoredPassage[];
}

export interface VectorIndexInfo {
  name: string;
  pin: ModelPin;
  isSearched: boolean;
}

type Listing = Record<string, { aliases?: object; mappings: { _meta: { format: number; pin: string } } }>;

export const vectorAlias = ({ settings }: Cluster): string => `${settings.clusterName}-vectors`;

export const vectorIndexName = (cluster: Cluster, pin: ModelPin): string => `${vectorAlias(cluster)}-${modelId(pin)}`;

/** The one that is searched first. */
export async function listVectorIndexes(cluster: Cluster, timeoutMs?: number): Promise<VectorIndexInfo[]> {
  const alias = vectorAlias(cluster);
  const path = `${alias}-*?filter_path=*.aliases,*.mappings._meta`;
  const listing = await cluster.opensearch.call<Listing>(path, { timeoutMs });
  // Another cluster's name may begin with this one's.
  const own = Object.entries(listing).filter(([name]) => /^[\da-f]{12}$/.test(name.slice(alias.length + 1)));
  const indexes = own.map(([name, { aliases = {}, mappings }]) => {
    const { format, pin } = mappings._meta;
    if (format !== FORMAT)
      throw new UnknownFormatError(`The index ${name}`, format, FORMAT, 'give another --cluster-name');
    return { name, pin: JSON.parse(pin) as ModelPin, isSearched: alias in aliases };
  });
  return indexes.sort((a, b) => Number(b.isSearched) - Number(a.isSearched));
}

export async function createVectorIndex(cluster: Cluster, pin: ModelPin, isSearched: boolean): Promise<void> {
  const { opensearch, settings } = cluster;
  const unsearched = (type: string): object => ({ type, index: false });
  // Lucene's engine needs no native library, and filters while it searches.
  const method = { name: 'hnsw', engine: 'lucene', space_type: 'cosinesimil' };
  const passages = {
    hash: { type: 'keyword' },
    mark: unsearched('long'),
    vector: { type: 'knn_vector', dimension: pin.dimensions, data_type: 'byte', method },
  };
  const body = {
    aliases: isSearched ? { [vectorAlias(cluster)]: {} } : {},
    settings: { knn: true, number_of_shards: settings.shards, auto_expand_replicas: `0-${settings.replicas}` },
    mappings: {
      dynamic: 'strict',
      // As text, since OpenSearch would change the order of its keys, and with that the model's id.
      _meta: { format: FORMAT, pin: JSON.stringify(pin) },
      properties: {
        id: { type: 'keyword' },
        key: { type: 'keyword', index: false, doc_values: false },
        sequence: unsearched('long'),
        recipe: unsearched('long'),
        claimedAt: unsearched('long'),
        passages: { type: 'nested', properties: passages },
      },
    },
  };
  await opensearch.call(vectorIndexName(cluster, pin), { method: 'PUT', body }).catch((error: Error) => {
    if (error instanceof OpenSearchRefusal && error.type === 'resource_already_exists_exception') return;
    if (!(error instanceof OpenSearchRefusal) || !error.message.includes('knn')) throw error;
    throw new ModelError(
      `${opensearch.address.label} lacks the k-NN plugin, which --semantic needs. Install opensearch-knn there.`,
    );
  });
}
