import type { UrlRule } from '../../common/index.js';
import type { FieldName, IndexedPage } from '../../indexer/index.js';
import type { Range } from '../snippets/QueryMarker.js';
import type { Section } from '../snippets/snippet.js';

export const MAX_QUERY_LENGTH = 4096;
export const MAX_PAGE_SIZE = 100;

export interface Scope {
  /** A host, with its subdomains, and optionally a path: as after `site:`. */
  site?: string;
  /** A language tag: as after `lang:`. */
  language?: string;
  /** Such as `pdf`: as after `filetype:`. */
  type?: string;
  /** Only the page at this URL. */
  url?: string;
  /** A year, month or day, such as `2025-06`: pages from its start on, as with `after:`. */
  after?: string;
  /** The same: pages from before its start, as with `before:`. */
  before?: string;
  /** One of the labels that the owner's `rules` give. */
  label?: string;
  /** From the name of one of the owner's `fields` to the value that pages must have in it. */
  fields?: Readonly<Record<string, string>>;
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
  /** `date` puts the newest first, and pages without a date last. Default: `relevance`. */
  sort?: 'relevance' | 'date';
  /** False shows every page by itself: copies, versions, translations, and pages that seem to say "not found". */
  fold?: boolean;
  /** The URL of a result: shows just that page and those that it stands for. */
  copiesOf?: string;
  /** `words` leaves meaning out. Default: `hybrid`, which is the same where the index has no vectors. */
  mode?: 'words' | 'hybrid';
  explain?: boolean;
  /** Count the results by host, language, label and field. Every match is then visited, and the total is exact. */
  facets?: boolean;
  /** Count them by these keyword fields of the schema, in the same way. */
  countBy?: string[];
  /** False searches for the words as they are, even if that finds nothing. */
  correct?: boolean;
  /** False leaves snippets empty, and spares reading the pages' text. */
  snippets?: boolean;
}

export type ScoreSource = FieldName | 'linkText' | 'boilerplate' | 'sections';

export interface SignalScore {
  name: string;
  score: number;
}

/** The scores of the words, proximity, the whole name, PageRank and the signals add up to the result's score. */
export interface Explanation {
  words: {
    word: string;
    score: number;
    /** These add up to the word's score. */
    fields: Partial<Record<ScoreSource, number>>;
    /** How much of the word's score is owed to having the very form that was typed. */
    exactForm: number;
  }[];
  proximity: number;
  /** For a title, heading, defined term or link text that is just the query. */
  wholeName: number;
  /** The page's PageRank, where the mean is 1, less what a link farm gave it; and what it adds. */
  pageRank: { value: number; score: number };
  /** What each ranking signal added, if the page was rescored. */
  signals?: SignalScore[];
}

export interface FacetCount {
  value: string;
  count: number;
}

export interface Facets {
  /** With the name that the owner gave the site. */
  hosts: (FacetCount & { name?: string })[];
  languages: FacetCount[];
  /** These two are left out if no result has any. */
  labels?: FacetCount[];
  fields?: Record<string, FacetCount[]>;
}

/** A part of the query was read in one of two ways, or was past a limit. */
export interface Notice {
  kind:
    | 'option'
    | 'negativeNumber'
    | 'longerWords'
    | 'pastedMessage'
    | 'onlyExclusions'
    | 'wordsLeftOut'
    | 'prefixesLeftOut'
    | 'expansionsLeftOut'
    | 'wordsUnscored'
    | 'wordsAlone'
    | 'newest';
  /** For the searcher, in plain text. */
  message: string;
  /** The parts of the query that it is about. */
  words: string[];
  /** The query that gives the other reading. */
  alternative?: string;
}

/** Days in ISO 8601, such as `2025-06-01`, where the page tells them. */
export interface PageDates {
  /** Of its publication or, if it tells only that, of its last change. */
  date?: string;
  modified?: string;
}

export interface VersionLink {
  /** As in its address, such as `2.1` or `latest`. It is `current` if the address has none. */
  name: string;
  url: string;
  isCurrent: boolean;
}

export interface PageVersion extends Omit<VersionLink, 'url'> {
  /** The same page in the other versions, the most current first. */
  others: VersionLink[];
}

export interface SearchResult extends PageDates, Omit<IndexedPage, 'description'> {
  /** Such as `html` or `pdf`. */
  type: string;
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
  /** How many more matching pages it stands for: copies, versions and translations. `copiesOf` shows them. */
  folded: number;
  /** For a page of a manual that has several versions. */
  version?: PageVersion;
  /** What the owner's `sites`, `rules` and `fields` say of it. */
  siteName?: string;
  labels?: string[];
  fieldValues?: Record<string, string[]>;
  /** When results are grouped: how many more its host has. */
  moreFromHost: number;
  /** The owner put it first. */
  pinned: boolean;
  explanation?: Explanation;
}

export interface SearchResponse {
  /** As it was asked. */
  query: string;
  /** Of results, after collapsing and grouping. A lower bound unless `totalExact`. */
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
  notices: Notice[];
  /** Results may lack some words. */
  partial: boolean;
  grouped: boolean;
  /** The work budget ran out, so better results may exist. */
  cutShort: boolean;
  facets?: Facets;
  /** For each field of `countBy`, the largest first. */
  counts?: Record<string, FacetCount[]>;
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
  /** Their `boost` and `labels` count here. */
  rules?: readonly UrlRule[];
  /** Of the owner's fields. Each is an operator in queries. */
  fieldNames?: readonly string[];
  /** By host. */
  siteNames?: Readonly<Record<string, string>>;
  queryBudget?: number;
}
