import type { SearchContext } from '../context/SearchContext.js';
import type { RuleFilters } from '../query/RuleFilters.js';
import type { Pins } from '../query/Pins.js';
import type { Candidate } from '../retrieval/SearchIndex.js';
import type { RankingSignal } from '../scoring/rankingSignals.js';
import type { SectionScore } from '../scoring/SectionScorer.js';
import type { Weights } from '../scoring/weights.js';
import type { SearchRequest, SignalScore } from './api.js';
import type { MeaningSearch } from '../meaning/MeaningSearch.js';

/** What every stage may read: the request with its defaults filled in, and the means to answer it. */
export interface Search {
  request: SearchRequest & Required<Pick<SearchRequest, 'page' | 'size' | 'group' | 'fold' | 'correct' | 'snippets'>>;
  context: SearchContext;
  pins: Pins;
  rules: RuleFilters;
  /** By host. */
  siteNames: ReadonlyMap<string, string>;
  weights: Weights;
  signals: readonly RankingSignal[];
  meaning?: MeaningSearch;
}

/** A candidate on its way to being a result. Each stage adds what it found. */
export interface Hit extends Candidate {
  /** What rescoring added to its score. That of its sections is broken down only to be explained. */
  sections?: SectionScore;
  signals?: SignalScore[];
  /** Its score before rescoring, if that has changed it. */
  retrievalScore?: number;
  /** What the other stages added to it. */
  adjustments?: SignalScore[];
  /** The owner's factor, which its score already has. Undefined if no rule boosts any page. */
  boost?: number;
  /** How many more pages of its duplicate group, and more results of its host, it stands for. */
  duplicates?: number;
  moreFromHost?: number;
  isPinned?: boolean;
  /** What meaning adds to its score, and the mark of its closest passage. */
  meaning?: { score: number; mark: number };
}
