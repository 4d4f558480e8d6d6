/** The search seam: an index retrieves the best candidates for a query tree, and fetches the pages that are asked for. */
import type { PageRole } from '../../common/index.js';
import type { FieldName, IndexedPage } from '../../indexer/index.js';
import type { FetchedPage } from './FetchedPage.js';

/** Only this many results can be paged through. */
export const MAX_RESULTS = 1000;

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
  /** A value of the keyword field with this name passes the filter. */
  | { kind: 'keyword'; name: string; filter: string }
  /** The number or date field with this name has a value that is at least `from` and less than `below`. */
  | { kind: 'range'; name: string; from?: number; below?: number }
  /** The URL matches this pattern of the owner's. */
  | { kind: 'address'; pattern: string }
  /** The pages of these duplicate groups. */
  | { kind: 'groups'; groups: number[] }
  /** The page with this URL key, or the page that it is an alias of. */
  | { kind: 'page'; key: string }
  /** The pages with these URL keys. No alias is followed. */
  | { kind: 'pages'; keys: string[] }
  | { kind: 'all' | 'any'; of: Match[] }
  /** An exclusion goes by a page's own content and by whole words. A complement is just the pages that `of` does not find. */
  | { kind: 'not'; of: Match; isComplement?: boolean };

export interface ScoredWord {
  word: string;
  weight: number;
  /** `characters` is one or two of a script that is written without spaces. */
  kind: 'word' | 'prefix' | 'characters';
  /** It was not typed: it is a variant of the word with this number. */
  standsFor?: number;
  /** Its stem says little, as that of `iOS` is `io`. */
  isAcronym?: boolean;
  /** It is grammar, in a query that has other words for its subject. */
  isStopWord?: boolean;
}

export interface IndexQuery {
  match: Match;
  /** What orders the matching pages. */
  words: ScoredWord[];
  /** Words past the most that are scored. They still match. */
  unscored?: string[];
  /** Numbers in `words` of those that follow each other in the query, and how far apart they stand there. */
  neighbours: [first: number, second: number, distance: number][];
  /** The forms of all its words in order, which a title, heading, defined term or link text may equal. */
  name: string[];
  /** Parts of the query that a page may lack. Each hit names those that it does. */
  optional: { label: string; match: Match }[];
  isSentence: boolean;
  /** It is a pasted message, whose very wording a page may quote. */
  isMessage?: boolean;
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

/** By a number or date field of the schema. Pages without a value come last. */
export interface Sort {
  field: string;
  descending: boolean;
}

export interface RetrievalRequest extends Access {
  query: IndexQuery;
  /** How many candidates must be left after collapsing. With 0, pages are only counted. */
  limit: number;
  /** Results are counted exactly up to here. Past it, pages that cannot be among the best are skipped. */
  countUpTo: number;
  /** The candidates will be collapsed by host too. With this or `countBy`, every result is counted. */
  groupsByHost?: boolean;
  /** False takes each page of a duplicate group for a result of its own. */
  collapses?: boolean;
  /** Keyword fields of the schema. */
  countBy?: readonly string[];
  /** Candidates that score less may be missing. */
  leastScore?: number;
  /** Default: by score. */
  sortBy?: Sort;
}

/** Names a page to the index that gave it, for as long as that is leased. */
export type PageId = number | string;

export interface Candidate {
  id: PageId;
  score: number;
  /** Copies, versions and translations of one page share it. A page without duplicates has 0. */
  duplicateGroup: number;
  /** How many pages of that group match, itself included. */
  groupMatches: number;
  host: string;
  /** When grouping by host: how many results its host has. */
  hostResults: number;
  /** These spare fetching every candidate. The language has no region, and the currency is a value of `Currency`. */
  language: string;
  role?: PageRole;
  currency: number;
  date?: number;
}

/** A part of a query that was past a limit of the index. */
export type Omission =
  /** A prefix stands only for so many of its words. */
  | { kind: 'expansions'; prefix: string; kept: number }
  /** The query's words with these numbers are not scored. */
  | { kind: 'scores'; words: number[] };

export interface Retrieval {
  /** The best first. Those that collapsing would drop may be missing. */
  candidates: Candidate[];
  /** Of the results that collapsing leaves. A lower bound unless `totalExact`. */
  total: number;
  totalExact: boolean;
  /** For each field of `countBy`: the results by value. */
  counts: Map<string, number>[];
  omissions: Omission[];
}

export interface FetchRequest extends Access {
  query: IndexQuery;
  wantsText?: boolean;
  wantsScores?: boolean;
}

export interface KnownWord {
  form: string;
  /** How many pages that may be seen have it. */
  pages: number;
}

export interface SearchIndex {
  /** Of the pages that may be seen. */
  size(seesPrivate: boolean): Promise<{ pages: number; hosts: number }>;
  retrieve(request: RetrievalRequest): Promise<Retrieval>;
  /** Its work is bounded, and so is not held to the budget. A page that has gone since it was retrieved is undefined. */
  fetch(ids: PageId[], request: FetchRequest): Promise<(FetchedPage | undefined)[]>;
  /** For each word, how many pages that may be seen have any form of it in their content. */
  pagesWith(words: string[], access: Access): Promise<number[]>;
  /** The most common first. */
  wordsStartingWith(prefix: string, limit: number, access: Access): Promise<KnownWord[]>;
  /** The words within so many edits, the form itself included. The most common first. */
  wordsNear(form: string, edits: number, limit: number, access: Access): Promise<KnownWord[]>;
  /** The words of seven or more letters from a to z that have this part. The most common first. */
  wordsContaining(part: string, limit: number, access: Access): Promise<KnownWord[]>;
  /** For each match, about how many pages that may be seen it finds. It is 0 only if none has it in its content. */
  countPages(matches: Match[], access: Access): Promise<number[]>;
  /** Of its pages, without subtags. */
  readonly languages: readonly string[];
  /** It is the same object for as long as what was learned of the index's words holds. */
  readonly generation: object;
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
