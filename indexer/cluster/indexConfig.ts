import { ANALYZER_VERSION, type ContentSelectors, EXTRACTORS, hashText } from '../../common/index.js';
import type { Weighing } from '../opensearch/documents.js';

/** What every indexer of a cluster builds documents by. The ranking job keeps it in the page store, as `config`. */
export interface IndexConfig {
  selectors: ContentSelectors;
  /** Of each field, and last of a page's incoming link text. */
  averageLengths: number[];
  /** How many pages there were when those were measured. */
  measuredAt: number;
  /** Each rebuild raises it. */
  generation: number;
}

/** Those of ordinary web pages, until there are some to measure. */
const FIRST_LENGTHS = [7, 20, 4, 20, 10, 20, 800, 20];

export const firstIndexConfig = (selectors: ContentSelectors): IndexConfig => ({
  selectors,
  averageLengths: FIRST_LENGTHS,
  measuredAt: 0,
  generation: 0,
});

/** The stamps of a page's rows in `ranks` and `templates`, and its fold. */
export interface PageStamps {
  rank_stamp: number | null;
  fold: number | null;
  template_stamp: number | null;
}

export function configStamp({ selectors, averageLengths, generation }: IndexConfig, { fingerprint }: Weighing): number {
  return hashText(
    JSON.stringify([
      ANALYZER_VERSION,
      EXTRACTORS.fingerprint,
      fingerprint,
      selectors.keep,
      selectors.drop,
      averageLengths,
      generation,
    ]),
  );
}

/** A page whose document has another stamp than this must be indexed again. */
export function pageStamp(config: number, { rank_stamp, fold, template_stamp }: PageStamps): number {
  return hashText([config, rank_stamp ?? 0, fold ?? 0, template_stamp ?? 0].join());
}
