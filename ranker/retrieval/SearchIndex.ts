/** The search seam: a query tree goes in, and ranked hits come out. Nothing here knows of files or cursors. */
import type { FieldName, IndexedPage, Passage } from '../../indexer/index.js';

export type { IndexedPage };

/** Which pages a query finds. Words are as typed, and forms as `foldWord` gives them. */
export type Match =
  /** Any form of the word, in the page or in the text of links to it. */
  | { kind: 'word'; word: string }
  | { kind: 'prefix'; form: string; field?: FieldName }
  /** Just these forms, one after the other in one block of text. */
  | { kind: 'phrase'; forms: string[]; field?: FieldName }
  /** Any forms of these words, one after the other or within one identifier. */
  | { kind: 'sequence'; words: string[]; field?: FieldName }
  /** Subdomains count. The path has no slash at its end, and is empty for a whole host. */
  | { kind: 'site'; host: string; path: string }
  | { kind: 'language'; tag: string }
  /** The page with this URL key, or the page that it is an alias of. */
  | { kind: 'page'; key: string }
  | { kind: 'all' | 'any'; of: Match[] }
  | { kind: 'not'; of: Match };

export interface ScoredWord {
  word: string;
  weight: number;
  /** `characters` is one or two of a script that is written without spaces. */
  kind: 'word' | 'prefix' | 'characters';
}

export interface IndexQuery {
  match: Match;
  /** What orders the matching pages. */
  words: ScoredWord[];
  /** Numbers in `words` of those that follow each other in the query, and how far apart they stand there. */
  neighbours: [first: number, second: number, distance: number][];
  /** The forms of all its words in order, which a title, heading, defined term or link text may equal. */
  name: string[];
  /** Parts of the query that a page may lack. Each hit names those that it does. */
  optional: { label: string; match: Match }[];
  isSentence: boolean;
  /** Text that is guessed to be boilerplate counts too. */
  withBoilerplate: boolean;
}

/** Units of work that one request may still spend. A unit is about one posting read, or a microsecond of OpenSearch. */
export interface Budget {
  left: number;
}

export interface Access {
  seesPrivate: boolean;
  budget: Budget;
}

export interface IndexRequest extends Access {
  query: IndexQuery;
  offset: number;
  /** With 0, pages are only counted. */
  limit: number;
  /** Results are counted exactly up to here. Past it, pages that cannot reach the hits are skipped. */
  countUpTo: number;
  /** These two count every result. */
  groupsByHost?: boolean;
  wantsFacets?: boolean;
  wantsPassages?: boolean;
  wantsExplanations?: boolean;
}

export type ScoreSource = FieldName | 'linkText' | 'boilerplate';

/** The scores of the words, proximity, the whole name and PageRank add up to the result's score. */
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
}

export interface Hit extends IndexedPage {
  score: number;
  /** The stretch of text that best covers the query, or else the page's first. */
  passage?: Passage;
  missingWords: string[];
  /** How many near-identical pages that match too are folded into this one. */
  folded: number;
  /** When grouping by host: how many other results its host has. */
  moreFromHost: number;
  explanation?: Explanation;
}

export interface FacetCount {
  value: string;
  count: number;
}

export interface Facets {
  hosts: FacetCount[];
  languages: FacetCount[];
}

export interface IndexResponse {
  hits: Hit[];
  /** A lower bound unless `totalExact`. */
  total: number;
  totalExact: boolean;
  facets?: Facets;
}

export interface KnownWord {
  form: string;
  /** How many pages that may be seen have it. */
  pages: number;
}

export interface SearchIndex {
  /** Of the pages that may be seen. */
  size(seesPrivate: boolean): Promise<{ pages: number; hosts: number }>;
  search(request: IndexRequest): Promise<IndexResponse>;
  /** The most common first. */
  wordsStartingWith(prefix: string, limit: number, access: Access): Promise<KnownWord[]>;
  /** The words within so many edits, the form itself included. The most common first. */
  wordsNear(form: string, edits: number, limit: number, access: Access): Promise<KnownWord[]>;
}

export interface IndexLease {
  index: SearchIndex;
  /** The index is that of Dowser's own manual. */
  isManual: boolean;
  release(): void;
}

/** Lends out the newest index. An embedded one stays as it is until it is released. */
export interface IndexSource {
  /** Undefined before the first index. */
  acquire(): IndexLease | undefined | Promise<IndexLease | undefined>;
  close(): void;
}
