import type { Registry } from 'prom-client';
import type { Analytics, Operations, OperatorReports, PageRecord } from '../../common/index.js';
import type { SearchService, SearchSettings } from '../../ranker/index.js';

export interface Searcher extends Pick<SearchService, 'state' | 'search' | 'complete' | 'page'> {
  /** Set by one that works outside this thread: how many calls it takes at once. */
  readonly concurrency?: number;
  /** Set by one whose synonyms change, so that cached copies mark the same words as snippets. */
  readonly synonyms?: SearchSettings['synonyms'];
}

export interface PageSource {
  /** The record that a page was indexed from, or undefined when the store no longer has it. */
  read(page: { url: string; sequence: number; isManual: boolean }): Promise<PageRecord | undefined>;
}

/** The part of a pino logger that is used. */
export interface Logger {
  info(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

export interface AppDependencies {
  searcher: Searcher;
  pages: PageSource;
  reports: OperatorReports;
  operations: Operations;
  /** Used only with the option `analytics`. */
  analytics: Analytics;
  /** Default: failures go to standard error as JSON lines. */
  logger?: Logger;
  /** Where the metrics are registered. Default: a registry of the app's own. */
  registry?: Registry;
}
