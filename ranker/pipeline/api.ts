import { DowserError } from '../../common/index.js';
import type { Explanation, Facets, IndexedPage } from '../retrieval/SearchIndex.js';
import type { Range } from '../snippets/QueryMarker.js';
import type { Section } from '../snippets/snippet.js';

export const MAX_QUERY_LENGTH = 4096;
export const MAX_PAGE_SIZE = 100;
/** Only this many results can be paged through. */
export const MAX_RESULTS = 1000;

/** There is nothing to search yet. */
export class NoIndexError extends DowserError {}

/** A part of a request is wrong. `parameter` is its name in the request. */
export class RequestError extends DowserError {
  constructor(
    readonly parameter: string,
    message: string,
  ) {
    super(message);
  }
}

export interface Scope {
  /** A host, with its subdomains, and optionally a path: as after `site:`. */
  site?: string;
  /** A language tag: as after `lang:`. */
  language?: string;
  /** Pages that were fetched with a login may be seen. Default: they leave no trace in any answer. */
  seesPrivate?: boolean;
  /** Units of work, in place of the setting `queryBudget`. */
  budget?: number;
}

export interface SearchRequest extends Scope {
  query: string;
  /** From 1. */
  page?: number;
  /** Default: 10. */
  size?: number;
  /** One result for each host. Default: only when the index has more than 20 hosts and no site is named. */
  group?: boolean;
  explain?: boolean;
  /** Count the results by host and language. Every match is then visited, and the total is exact. */
  facets?: boolean;
  /** False searches for the words as they are, even if that finds nothing. */
  correct?: boolean;
  /** False leaves snippets empty, and spares reading the pages' text. */
  snippets?: boolean;
}

export interface SearchResult extends Omit<IndexedPage, 'description'> {
  /** Plain text. */
  snippet: string;
  /** UTF-16 ranges in `snippet`, in order and apart. */
  highlights: Range[];
  /** The same, in `title`, which is empty for a page that has none. */
  titleHighlights: Range[];
  score: number;
  /** The section that the snippet is from, where the page has a fragment for it. */
  section?: Section & { url: string };
  /** The words of the query that the page lacks. */
  missingWords: string[];
  /** How many near-identical pages are folded into this result. */
  folded: number;
  /** When results are grouped: how many more its host has. */
  moreFromHost: number;
  /** The owner put it first. */
  pinned: boolean;
  explanation?: Explanation;
}

export interface SearchResponse {
  /** As it was asked. */
  query: string;
  /** Of results, after folding and grouping. A lower bound unless `totalExact`. */
  total: number;
  totalExact: boolean;
  tookMs: number;
  page: number;
  size: number;
  /** There is a next page within the first MAX_RESULTS. */
  hasMore: boolean;
  results: SearchResult[];
  /** The query found nothing, so the results are for this one. */
  correction?: string;
  /** The results are for the query as asked, but this one may have been meant. */
  suggestion?: string;
  /** Results may lack some words. */
  partial: boolean;
  grouped: boolean;
  /** The work budget ran out, so better results may exist. */
  cutShort: boolean;
  facets?: Facets;
  /** The results are from Dowser's own manual, as there is no other crawl yet. */
  isManual: boolean;
}

export interface CompletionRequest extends Scope {
  /** What was typed so far. */
  query: string;
  /** Default: 8. */
  size?: number;
}

export interface SearchSettings {
  /** Groups of words or phrases that mean the same. */
  synonyms?: readonly (readonly string[])[];
  /** From a query to the URLs that come first for it. */
  pins?: Readonly<Record<string, readonly string[]>>;
  queryBudget?: number;
}
