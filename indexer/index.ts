export * from './IndexedPage.js';
export * from './embedded/updating/Indexer.js';
export * from './embedded/updating/lockIndex.js';
export type { IndexProgress, IndexReport, UpdateOptions } from './embedded/updating/IndexUpdate.js';

export * from './cluster/ClusterIndexer.js';
export * from './cluster/clusterFacts.js';
export * from './opensearch/documents.js';
export { filterField } from './opensearch/schemaFields.js';
export { isMissingIndex, PageIndex } from './opensearch/PageIndex.js';

export * from './embedded/reading/checkIndex.js';
export * from './embedded/reading/facts.js';
export * from './embedded/reading/outdatedIndex.js';

// What the ranker's embedded side reads the index with.
export { urlWords } from '../common/index.js';
export { PRIVATE_FLAG } from './embedded/format/ColumnWriter.js';
export type { KeywordColumn } from './embedded/format/fieldColumns.js';
export * from './embedded/format/fields.js';
export type { IndexFile, NumberColumn } from './embedded/format/IndexFile.js';
export { bitmapWords, storedBitmapBytes } from './embedded/format/postingLayout.js';
export { Chunks } from './embedded/format/Chunks.js';
export type { ChunkStarts, Passage, StoredPage } from './embedded/format/storedPage.js';
export * from './embedded/format/TermScanner.js';
export * from './embedded/reading/IndexSnapshot.js';
export * from './embedded/reading/LinkData.js';
export type * from './embedded/reading/Segment.js';

export { Currency } from './signals/copies/versions.js';
export type * from './signals/SiteSignal.js';
export { type SignalValues, signalValues, SITE_SIGNALS } from './signals/siteSignals.js';

export * from './vectors/folder/FolderPageListing.js';
export * from './vectors/folder/FolderVectorIndex.js';
export * from './vectors/folder/FolderVectorStore.js';
export * from './vectors/VectorIndexer.js';
export type * from './vectors/VectorStore.js';
export * from './vectors/opensearch/OpenSearchVectorSource.js';
export * from './vectors/opensearch/OpenSearchVectorStore.js';
export * from './vectors/opensearch/SqlPageListing.js';
export { encodePageRows, type PageRowsEntry } from './vectors/folder/PageRows.js';
export { encodeRows, vectorManifest, writeVectorFile } from './vectors/folder/vectorFiles.js';
