export * from './pipeline/api.js';
export * from './service/SearchService.js';
export * from './threads/SearchThreads.js';
export * from './retrieval/errors.js';
export type * from './retrieval/FetchedPage.js';
export * from './retrieval/SearchIndex.js';
export * from './scoring/rankingSignals.js';
export type { FolderSourceOptions } from './embedded/FolderIndexSource.js';
export { OpenSearchSource } from './opensearch/OpenSearchSource.js';
export { WEIGHING } from './opensearch/weighing.js';
export type { Range } from './snippets/QueryMarker.js';
export type { Section } from './snippets/snippet.js';
export * from './scoring/weights.js';

export * from './evaluation/evaluate.js';
export * from './evaluation/judgedQueries.js';
export { mean } from './evaluation/metrics.js';
export * from './meaning/MeaningSearch.js';
export type { QueryEncoder } from './meaning/QueryEncoder.js';
