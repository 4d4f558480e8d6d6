import type { FetchedPage } from '../retrieval/FetchedPage.js';
import type { IndexQuery } from '../retrieval/SearchIndex.js';

/** Something that raises or lowers a page after retrieval, in a data folder and in a cluster alike. */
export interface RankingSignal {
  /** As explanations show it. */
  name: string;
  /** The page then comes with its text, which takes longer. */
  readsText?: boolean;
  /** What it adds to the score that retrieval gave the page. It may be negative. */
  score(page: FetchedPage, retrievalScore: number, query: IndexQuery): number;
}

/** A new signal is a file beside this one and an entry here. Words, proximity and PageRank are scored in retrieval. */
export const RANKING_SIGNALS: RankingSignal[] = [];
