import type Koa from 'koa';
import {
  crawlSettings,
  DataFolder,
  generalSettings,
  indexSettings,
  MemoryFileSystem,
  pageLimitSettings,
  searchSettings,
  type SettingGroup,
  type SettingsOf,
  SettingSources,
  type Status,
  threadSettings,
  type UrlStory,
} from '../../common/index.js';
import { crawl, type CrawlSummary, FolderBackend, parseSeeds } from '../../crawler/index.js';
import { Indexer, type IndexReport, lockIndex } from '../../indexer/index.js';
import { type AppOptions, createApp } from '../../interface/index.js';
import { type CompletionRequest, type SearchRequest, type SearchResponse, SearchService } from '../../ranker/index.js';
import { FolderPages } from './FolderPages.js';
import { FolderReports } from './FolderReports.js';
import type { CrawlOptions, DowserOptions, IndexOptions } from './libraryOptions.js';

function checked<Group extends SettingGroup>(options: object, group: Group): SettingsOf<Group> {
  return new SettingSources({}, {}, { path: 'the options', values: { ...options } }).read(group);
}

/** One search engine on one data folder. It reads no settings file or DOWSER_ variable. */
export class Dowser {
  private readonly data: DataFolder;
  private readonly settings: SettingsOf<typeof indexSettings & typeof searchSettings & typeof threadSettings>;
  private readonly searcher: SearchService;
  private readonly reports: FolderReports;

  constructor(options: DowserOptions = {}) {
    this.settings = checked(options, { ...indexSettings, ...searchSettings, ...threadSettings });
    this.data = new DataFolder(
      checked(options, generalSettings).data,
      options.memory ? new MemoryFileSystem() : undefined,
    );
    this.searcher = SearchService.over(this.data, this.settings);
    this.reports = new FolderReports(this.data);
  }

  /** Adds the seeds to the folder's crawl, and carries it on. Pages that fail are in the summary, and throw nothing. */
  async crawl(seeds: string | readonly string[] = [], options: CrawlOptions = {}): Promise<CrawlSummary> {
    const settings = {
      ...checked(options, { ...crawlSettings, ...pageLimitSettings }),
      threads: this.settings.threads,
    };
    const texts = [seeds].flat().map((text) => ({ text, source: 'seed', relativeTo: '.' }));
    const { signal } = options;
    return crawl({
      backend: new FolderBackend(this.data),
      settings,
      seeds: parseSeeds(texts, settings.baseUrl),
      signal,
      listener: options,
      variables: process.env,
    });
  }

  /** Makes what has been crawled searchable. */
  async index({ rebuild, signal, onProgress }: IndexOptions = {}): Promise<IndexReport> {
    const lock = await lockIndex(this.data);
    return new Indexer(this.data, this.settings).update({ rebuild, signal, onProgress }).finally(() => lock.close());
  }

  search(query: string, options: Omit<SearchRequest, 'query'> = {}): Promise<SearchResponse> {
    return this.searcher.search({ ...options, query });
  }

  /** Whole queries that finish what was typed. */
  complete(query: string, options: Omit<CompletionRequest, 'query'> = {}): Promise<string[]> {
    return this.searcher.complete({ ...options, query });
  }

  status(): Promise<Status> {
    return this.reports.status();
  }

  why(url: string): Promise<UrlStory> {
    return this.reports.why(url);
  }

  /** The search page and the API, to listen with or to mount in another server. */
  app(options: AppOptions = {}): Koa {
    const { searcher, reports, data, settings } = this;
    return createApp({ searcher, reports, pages: new FolderPages(data) }, { synonyms: settings.synonyms, ...options });
  }

  /** Closes the index files that searches keep open. */
  close(): void {
    this.searcher.close();
  }
}
