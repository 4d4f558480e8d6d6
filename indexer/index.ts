export * from './updating/Indexer.js';
export * from './updating/lockIndex.js';
export type { IndexProgress, IndexReport, UpdateOptions } from './updating/IndexUpdate.js';

export * from './reading/checkIndex.js';
export * from './reading/facts.js';

// What the ranker's embedded side reads the index with.
export { urlWords } from './building/urlTerms.js';
export { NOARCHIVE_FLAG, PRIVATE_FLAG } from './format/ColumnWriter.js';
export * from './format/fields.js';
export type { IndexFile } from './format/IndexFile.js';
export * from './format/PostingCursor.js';
export type { PageHead, Passage, StoredPage } from './format/storedPage.js';
export * from './format/TermScanner.js';
export * from './reading/IndexSnapshot.js';
export * from './reading/LinkData.js';
export type * from './reading/Segment.js';
