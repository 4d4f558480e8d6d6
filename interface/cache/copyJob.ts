import type { SearchSettings } from '../../ranker/index.js';

/** What crosses to the thread that builds cached copies. */
export interface CopyJob {
  url: string;
  html: Uint8Array;
  encoding: string;
  language: string;
  query: string;
  /** Text that begins with the match at which the copy opens. */
  passage: string;
  synonyms: SearchSettings['synonyms'];
}

export interface Copy {
  /** Sanitised markup for the inside of an element. */
  html: string;
  /** How many places are marked. The one that begins the passage has the id `match`. */
  matches: number;
  direction: 'ltr' | 'rtl' | 'auto';
}
