// What `import ... from 'dowser'` gives.
export { Dowser } from './app/Dowser.js';
export type * from './app/libraryOptions.js';

export {
  BusyError,
  DamagedDataError,
  DiskError,
  DowserError,
  InputError,
  ServiceError,
  UnknownFormatError,
} from '../common/index.js';
export type { CrawlProgress, Status, UrlStory } from '../common/index.js';
export type { CrawlSummary } from '../crawler/index.js';
export type { IndexProgress, IndexReport } from '../indexer/index.js';
export type { AppOptions } from '../interface/index.js';
export { NoIndexError, RequestError } from '../ranker/index.js';
export type { SearchRequest, SearchResponse, SearchResult } from '../ranker/index.js';
