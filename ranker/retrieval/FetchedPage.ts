/** What an index tells of a candidate. It states facts; the pipeline makes passages and explanations of them. */
import type { FieldName, IndexedPage, Passage, SignalValues, Zone } from '../../indexer/index.js';

export interface FetchedPage {
  page: IndexedPage;
  /** Its value of each site-wide signal. */
  signals: SignalValues;
  /** The labels of the query's optional parts that the page lacks. */
  missingWords: string[];
  text?: PageText;
  scores?: ClauseScores;
}

/** A page's stored text. Passages are read only when asked for, and only while the index is leased. */
export interface PageText {
  /** How many passages the content has. */
  length: number;
  passage(number: number): Passage;
  boilerplate(): Passage | undefined;
  /** From an index that can read its positions, which spares reading the text. */
  occurrences?: Occurrences[];
}

/** Where a page has one word, pair or phrase of the query. */
export interface Occurrences {
  weight: number;
  /** It is a word as such, and not its exact form, a pair or a phrase. */
  isWord: boolean;
  isInTitle: boolean;
  /** For each occurrence: the number of its passage, and how much it stands out, where plain text is 1. */
  passages: number[];
  prominences: number[];
}

/** What the clauses of the scoring plan gave a page. */
export interface ClauseScores {
  words: {
    clause: { word?: number; zone: Zone; exactShare: number };
    score: number;
    /** What each field adds to the word's frequency in the content. */
    frequencies: [FieldName, number][];
  }[];
  proximity: number;
  pageRank: { value: number; score: number };
}
