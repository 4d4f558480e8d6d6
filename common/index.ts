export * from './platform/errors.js';
export * from './platform/loadLate.js';
export { percentEncodeAfterEncoding } from './platform/whatwgEncoding.js';
export * from './manual.js';
export type * from './operations.js';
export type * from './reports.js';
export * from './version.js';

export { characterKind, endOfUnspacedUnits } from './analysis/characters.js';
export * from './analysis/englishWords.js';
export * from './analysis/folding.js';
export * from './analysis/hashing.js';
export * from './analysis/language.js';
export * from './analysis/notFound.js';
export * from './analysis/InitialFilter.js';
export * from './analysis/IntList.js';
export * from './analysis/Lexicon.js';
export * from './analysis/SpellingTable.js';
export { readStemTerm, stemmingLanguage } from './analysis/stemmers.js';
export * from './analysis/symbols.js';
export * from './analysis/terms.js';
export * from './analysis/Tokenizer.js';
export * from './analysis/wordParts.js';

export * from './platform/services/Cluster.js';
export * from './platform/services/retry.js';
export * from './platform/services/OpenSearchClient.js';
export * from './platform/services/RabbitClient.js';
export * from './platform/services/RedisClient.js';
export * from './platform/services/ServiceAddress.js';
export * from './platform/services/SqlClient.js';
export * from './platform/services/WorkerBoard.js';

export type * from './extract/Extractor.js';
export * from './extract/extractors.js';
export { fileNameOf } from './extract/fileDocument.js';
export { EncryptedError, UnreadableError } from './extract/unreadable.js';
export * from './platform/ContentSelectors.js';
export * from './extract/html/encoding.js';
export * from './extract/html/extractPage.js';
export { parseRefresh } from './extract/html/MetadataCollector.js';
export * from './extract/robotsDirectives.js';
export * from './document/whitespace.js';
export * from './document/writtenDates.js';

export * from './pagestore/log/PageLogReader.js';
export * from './pagestore/log/PageLogWriter.js';
export type * from './pagestore/records.js';
export type { RewritePolicy } from './pagestore/log/rewriting.js';

export type * from './document/Block.js';
export * from './document/Blocks.js';
export type * from './document/Document.js';
export { TITLE_DIVIDER } from './document/Document.js';
export * from './document/flags.js';
export * from './document/markdown.js';
export * from './document/packing.js';
export * from './document/sections.js';
export type * from './document/Page.js';
export * from './document/documentCodec.js';

export type * from './schema/Field.js';
export { broaderTags, onlyTag } from './schema/fields/language.js';
export { type TextFieldName, urlWords } from './schema/fields/text.js';
export { customValue, readCustomValue } from './schema/fields/custom.js';
export * from './schema/pageSchema.js';
export * from './schema/Schema.js';

export * from './platform/settings/authorities.js';
export * from './platform/settings/clusterSettings.js';
export * from './platform/settings/crawlSettings.js';
export * from './platform/settings/typeGroups.js';
export * from './platform/settings/definition.js';
export * from './platform/settings/generalSettings.js';
export * from './platform/settings/indexSettings.js';
export * from './platform/settings/ownerSettings.js';
export { type Login, withVariables } from './platform/settings/loginSettings.js';
export * from './platform/settings/searchSettings.js';
export * from './platform/settings/serveSettings.js';
export * from './platform/settings/startSettings.js';
export * from './platform/settings/settingsFile.js';
export * from './platform/settings/SettingSources.js';

export * from './platform/files/DataFolder.js';
export * from './platform/files/diskErrors.js';
export * from './platform/files/DiskFileSystem.js';
export * from './platform/files/FileSystem.js';
export * from './platform/files/MemoryFileSystem.js';
export * from './platform/files/SnapshotFile.js';

export * from './pagestore/store/LogPageStore.js';
export type * from './pagestore/store/PageStore.js';
export * from './platform/services/tables.js';
export * from './pagestore/store/SqlPageStore.js';
export * from './pagestore/store/SqlPageWriter.js';
export * from './pagestore/topic/StorageService.js';

export * from './platform/threads/StagingBuffers.js';
export * from './platform/threads/ThreadPool.js';
export * from './platform/kernels/Kernel.js';

export * from './pagestore/topic/LogSubscription.js';
export * from './pagestore/messageCodec.js';
export type * from './pagestore/PageTopic.js';
export * from './pagestore/topic/RabbitSubscription.js';
export * from './pagestore/topic/RabbitTopic.js';
export * from './pagestore/topic/reindexing.js';

export * from './platform/urls/Mirror.js';
export * from './platform/urls/normalise.js';
export * from './platform/urls/routes.js';
export * from './platform/urls/structure/listings.js';
export * from './platform/urls/structure/renderings.js';
export * from './platform/urls/structure/translations.js';
export * from './platform/urls/structure/versions.js';
export * from './platform/urls/UrlPattern.js';
export * from './platform/urls/UrlRules.js';
export * from './platform/urls/Wildcard.js';

export { fullModelName, pinModel, pinnedFolder } from './embedding/modelFiles.js';
export * from './embedding/ModelPin.js';
export * from './embedding/PassageEmbedder.js';
export * from './embedding/passages.js';
export * from './embedding/quantise.js';
export { disableRuntimeTelemetry } from './embedding/runtime.js';
export * from './embedding/SentenceModel.js';
