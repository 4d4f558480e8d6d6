export type * from './IndexedPage.js';
export * from './updating/Indexer.js';
export * from './updating/lockIndex.js';
export type { IndexProgress, IndexReport, UpdateOptions } from './updating/IndexUpdate.js';

export * from './cluster/ClusterIndexer.js';
export * from './cluster/clusterFacts.js';
export * from './opensearch/documents.js';
export { isMissingIndex, PageIndex } from './opensearch/PageIndex.js';

export * from './reading/checkIndex.js';
export * from './reading/facts.js';

// What the ranker's embedded side reads the index with.
export { urlWords } from './building/urlTerms.js';
export * from './format/Arena.js';
export * from './format/bitmaps.js';
export { NOARCHIVE_FLAG, PRIVATE_FLAG } from './format/ColumnWriter.js';
export * from './format/fields.js';
export type { IndexFile, NumberColumn } from './format/IndexFile.js';
export { bitmapWords, CODE_VALUE, HAS_FIELDS } from './format/postingLayout.js';
export { FIELD_COUNTS, PostingList } from './format/PostingList.js';
export type { PartStart, Passage, StoredPage } from './format/storedPage.js';
export * from './format/TermScanner.js';
export * from './reading/IndexSnapshot.js';
export * from './reading/LinkData.js';
export type * from './reading/Segment.js';
