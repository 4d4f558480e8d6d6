/** What an index tells of a candidate. It states facts; the pipeline makes passages and explanations of them. */
import type { Chunks, FieldName, IndexedPage, Passage, SignalValues, Zone } from '../../indexer/index.js';
import type { Occurrences } from './occurrences.js';

export interface FetchedPage {
  /** Like the passages, it may be read only when it is asked for. */
  page: IndexedPage;
  /** Its value of the field `type`. */
  type?: string;
  /** Its value of each site-wide signal. */
  signals: SignalValues;
  /** Where the mean is 1. */
  pageRank: number;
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
  chunks: Chunks;
  occurrences: Occurrences[];
  /** Of each of the query's words. They are the same for every page. */
  idfs: readonly number[];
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
