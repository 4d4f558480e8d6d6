import type Koa from 'koa';
import {
  crawlSettings,
  InputError,
  pageLimitSettings,
  SettingSources,
  type Status,
  threadSettings,
  type UrlStory,
} from '../../common/index.js';
import { type CrawlSummary, parseSeeds } from '../../crawler/index.js';
import type { IndexReport, VectorReport } from '../../indexer/index.js';
import type { AppOptions } from '../../interface/index.js';
import type { CompletionRequest, SearchRequest, SearchResponse } from '../../ranker/index.js';
import { Application } from './Application.js';
import { createWebApp } from './createWebApp.js';
import type { CrawlOptions, DowserOptions, IndexOptions } from './libraryOptions.js';
import { readSearchSettings, readSelectors } from './ownerChoices.js';
import type { LiveSearcher } from './LiveSearcher.js';

function sourcesOf(options: object): SettingSources {
  return new SettingSources({}, {}, { path: 'the options', values: { ...options } });
}

/** One search engine, on a data folder or a cluster. It reads no settings file or DOWSER_ variable. */
export class Dowser {
  private readonly application: Application;
  /** The settings that crawling shares with indexing and searching. */
  private readonly shared: Pick<DowserOptions, 'rules' | 'sites'>;
  private readonly searcher: LiveSearcher;

  constructor(options: DowserOptions = {}) {
    const settings = sourcesOf(options);
    const { rules, sites } = options;
    this.shared = { ...(rules && { rules }), ...(sites && { sites }) };
    // Read here, so that a wrong option is refused at once.
    settings.read(threadSettings);
    readSelectors(settings);
    readSearchSettings(settings);
    this.application = new Application(settings, { memory: options.memory, notify: options.onNotice });
    this.searcher = this.application.liveSearch();
    if (this.application.setup.cluster && options.data !== undefined)
      throw new InputError('The options name both a data folder and a cluster. Leave out one of the two.');
  }

  /** Adds the seeds to the crawl, and carries it on. Pages that fail are in the summary, and throw nothing. */
  async crawl(seeds: string | readonly string[] = [], options: CrawlOptions = {}): Promise<CrawlSummary> {
    const { crawls, setup } = this.application;
    const settings = {
      ...sourcesOf({ ...this.shared, ...options }).read({ ...crawlSettings, ...pageLimitSettings }),
      ...this.application.settings.read(threadSettings),
    };
    const texts = [seeds].flat().map((text) => ({ text, source: 'seed', relativeTo: '.' }));
    return crawls.crawl(
      { setup, settings, seeds: parseSeeds(texts, settings.baseUrl), listener: options, variables: process.env },
      options.signal,
    );
  }

  /** Makes what has been crawled searchable: by its words and then, with the option `semantic`, by meaning. */
  async index({ rebuild, signal, onProgress, onVectorProgress }: IndexOptions = {}): Promise<
    IndexReport & { vectors?: VectorReport }
  > {
    const { embedding, setup } = this.application;
    const report = await this.application.index({ rebuild, signal, onProgress });
    const vectors = await embedding.update(setup, { signal, onProgress: onVectorProgress });
    return { ...report, ...(vectors && { vectors }) };
  }

  search(query: string, options: Omit<SearchRequest, 'query'> = {}): Promise<SearchResponse> {
    return this.searcher.search({ ...options, query });
  }

  /** Whole queries that finish what was typed. */
  complete(query: string, options: Omit<CompletionRequest, 'query'> = {}): Promise<string[]> {
    return this.searcher.complete({ ...options, query });
  }

  status(): Promise<Status> {
    return this.application.setup.reports.status();
  }

  why(url: string): Promise<UrlStory> {
    return this.application.setup.reports.why(url);
  }

  /** The search page and the API, to listen with or to mount in another server. */
  app(options: AppOptions = {}): Koa {
    return createWebApp(this.application, { searcher: this.searcher }, options);
  }

  /** Stops a running crawl, and closes the index files and a cluster's connections. */
  close(): Promise<void> {
    return this.application.close();
  }
}
