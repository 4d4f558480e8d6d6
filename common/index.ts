export * from './errors.js';
export * from './loadLate.js';
export * from './manual.js';
export type * from './reports.js';
export * from './version.js';

export { endOfUnspacedUnits } from './analysis/characters.js';
export * from './analysis/folding.js';
export * from './analysis/hashing.js';
export * from './analysis/language.js';
export * from './analysis/InitialFilter.js';
export * from './analysis/IntList.js';
export * from './analysis/Lexicon.js';
export * from './analysis/SpellingTable.js';
export { readStemTerm, stemmingLanguage } from './analysis/stemmers.js';
export * from './analysis/terms.js';
export * from './analysis/Tokenizer.js';
export * from './analysis/wordParts.js';

export * from './cluster/Cluster.js';
export * from './cluster/persist.js';
export * from './cluster/OpenSearchLink.js';
export * from './cluster/RabbitLink.js';
export * from './cluster/RedisLink.js';
export * from './cluster/ServiceAddress.js';
export * from './cluster/SqlLink.js';
export * from './cluster/WorkerBoard.js';

export * from './html/ContentSelectors.js';
export * from './html/encoding.js';
export * from './html/extractPage.js';
export { parseRefresh } from './html/MetadataCollector.js';
export * from './html/robotsDirectives.js';
export * from './html/whitespace.js';

export * from './log/PageLogReader.js';
export * from './log/PageLogWriter.js';
export type * from './log/records.js';
export type { RewritePolicy } from './log/rewriting.js';

export * from './pages/packing.js';
export type * from './pages/Page.js';
export * from './pages/parsedPageCodec.js';

export * from './settings/authorities.js';
export * from './settings/clusterSettings.js';
export * from './settings/crawlSettings.js';
export * from './settings/definition.js';
export * from './settings/generalSettings.js';
export * from './settings/indexSettings.js';
export * from './settings/searchSettings.js';
export * from './settings/serveSettings.js';
export * from './settings/startSettings.js';
export * from './settings/settingsFile.js';
export * from './settings/SettingSources.js';

export * from './storage/DataFolder.js';
export * from './storage/DiskFileSystem.js';
export * from './storage/FileSystem.js';
export * from './storage/MemoryFileSystem.js';
export * from './storage/SnapshotFile.js';

export * from './store/LogPageStore.js';
export type * from './store/PageStore.js';
export * from './store/schema.js';
export * from './store/SqlPageStore.js';
export * from './store/SqlPageWriter.js';
export * from './store/StorageService.js';

export * from './threads/StagingBuffers.js';
export * from './threads/ThreadPool.js';

export * from './topic/LogSubscription.js';
export * from './topic/messageCodec.js';
export type * from './topic/PageTopic.js';
export * from './topic/RabbitSubscription.js';
export * from './topic/RabbitTopic.js';
export * from './topic/reindexing.js';

export * from './urls/Mirror.js';
export * from './urls/normalise.js';
