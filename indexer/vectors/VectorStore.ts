/** The seams of search by meaning: files in a data folder, and OpenSearch's k-NN index in a cluster. */
import type { ModelPin, PageRecord, Passage } from '../../common/index.js';

export interface PageVersion {
  key: string;
  sequence: number;
}

export interface ListedPage extends PageVersion {
  /** About how much work it is, in any unit. */
  size: number;
}

/** The stored pages, as the embedding sees them. */
export interface PageListing {
  /** Changes whenever the list does. It is cheap. */
  stamp(): Promise<string>;
  /** The most important first. */
  list(): Promise<ListedPage[]>;
  read(page: PageVersion): Promise<PageRecord | undefined>;
}

export interface VectorStore {
  /** The model that was last asked for, or undefined if search by meaning is off. */
  wantedModel(): Promise<ModelPin | undefined>;
  /** Another model's vectors go on serving until this one's are finished. `recipe` stands for how passages are made. */
  open(pin: ModelPin, recipe: string): Promise<VectorWriter>;
  /** Deletes all vectors, which turns search by meaning off. */
  clear(): Promise<void>;
}

export interface VectorWriter {
  /** Erases the vectors of every page that is not listed, and gives the listed pages that have none or old ones. */
  keepOnly(pages: readonly ListedPage[], stamp: string): Promise<ListedPage[]>;
  /** Does the work unless another indexer has. Resolves to false if another is at that page now. */
  claim(page: PageVersion, work: () => Promise<void>): Promise<boolean>;
  /** `embed` is called only for a passage that has no vector yet. */
  put(page: PageVersion, passages: readonly Passage[], embed: (passage: Passage) => Promise<Int8Array>): Promise<void>;
  /** Makes what was put durable and searchable. `isComplete`: every page has had its turn. */
  publish(isComplete: boolean): Promise<void>;
  close(): void;
}

/** A page, by its passage that is nearest to a query. */
export interface Neighbour extends PageVersion {
  similarity: number;
  /** Of that passage. */
  mark: number;
}

/** The vectors of one model. They know nothing of privacy or filters, so what they find must pass the word index. */
export interface VectorIndex {
  readonly pin: ModelPin;
  /** The nearest pages first: of all, or of those with these keys. */
  nearest(query: Float32Array, limit: number, keys?: readonly string[]): Promise<Neighbour[]>;
  release(): void;
}

export interface VectorSource {
  /** The newest vectors, which stay whole until they are released. Undefined if search by meaning is off. */
  acquire(): Promise<VectorIndex | undefined>;
  close(): void;
}
