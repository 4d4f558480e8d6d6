import {
  DataFolder,
  LogPageStore,
  LogSubscription,
  MemoryFileSystem,
  PageLogReader,
  PageLogWriter,
} from '#dist/common/index.js';
import { FolderBackend } from '#dist/crawler/index.js';
import { FolderPageListing, FolderVectorSource, FolderVectorStore, Indexer } from '#dist/indexer/index.js';
import { FolderIndexSource } from '#dist/ranker/embedded/FolderIndexSource.js';
import { SearchService } from '#dist/ranker/index.js';
import { temporaryFolder } from './folders.js';
import { appendToLog } from './pageLog.js';

/** The embedded side of each seam. The cluster's tests put the services on the `stage`, and run the same suites. */
export const embedded = {
  isCluster: false,
  scorePrecision: 1e-9,

  /** The settings that name an empty place of its own, for an application or the library. */
  setupFlags: () => ({ data: temporaryFolder() }),

  /** `change` runs what changes the crawl, and `records` gives the current pages and aliases. */
  crawlPlace(data = new DataFolder(temporaryFolder()), logFileBytes) {
    const backend = new FolderBackend(data, logFileBytes);
    return { backend, change: (work) => work(backend), records: () => new LogPageStore(data).current() };
  },

  /** `use` lends a TopicWriter, and `subscribe` gives the subscription of the page store. */
  topicPlace() {
    const data = new DataFolder(temporaryFolder());
    const subscription = new LogSubscription(new PageLogReader(data));
    const use = async (work) => {
      const writer = await PageLogWriter.open(data);
      await work(writer).finally(() => writer.close());
    };
    return { use, subscribe: () => subscription };
  },

  /** `write` gives the store entries, numbered on from 1. */
  storePlace() {
    const data = new DataFolder(temporaryFolder());
    return { open: () => new LogPageStore(data), write: (entries) => appendToLog(data, entries) };
  },

  /** `index` makes entries searchable through `service`. */
  searchPlace(settings) {
    const data = new DataFolder('/data', new MemoryFileSystem());
    const index = async (entries, selectors = settings) => {
      await appendToLog(data, entries);
      return new Indexer(data, selectors).update();
    };
    const source = new FolderIndexSource(data, { checkIntervalMs: 0 });
    const vectors = {
      pages: new FolderPageListing(data),
      store: new FolderVectorStore(data),
      source: new FolderVectorSource(data, 0),
    };
    return { data, index, source, vectors, service: new SearchService(source, settings) };
  },
};

export const stage = { ...embedded };

/** For a test of what only a data folder has, in a suite that runs on both. */
export const itInFolder = (...parameters) => (stage.isCluster ? undefined : it(...parameters));
