import {
  ANALYZER_VERSION,
  type ContentSelectors,
  EXTRACTORS,
  hashText,
  readMeta,
  SCHEMA,
  type SqlSession,
} from '../../common/index.js';
import { INDEX_FORMAT, type Weighing } from '../opensearch/documents.js';

/** What every indexer of a cluster builds documents by. The ranking job keeps it in the page store, as `recipe`. */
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
const USUAL_LENGTHS: Partial<Record<string, number>> = { title: 7, url: 4, definitions: 10, body: 800 };
const FIRST_LENGTHS = [...SCHEMA.text.map(({ name }) => USUAL_LENGTHS[name] ?? 20), 20];

export const firstIndexConfig = (selectors: ContentSelectors): IndexConfig => ({
  selectors,
  averageLengths: FIRST_LENGTHS,
  measuredAt: 0,
  generation: 0,
});

/** Lengths that were measured for other text fields are dropped, and so are measured again. */
export async function readIndexConfig(sql: SqlSession): Promise<IndexConfig | undefined> {
  const config = await readMeta<IndexConfig>(sql, 'recipe');
  if (!config || config.averageLengths.length === FIRST_LENGTHS.length) return config;
  return { ...config, averageLengths: FIRST_LENGTHS, measuredAt: 0 };
}

/** The stamps of a page's rows in `ranks` and `templates`, its duplicate group, and its row in `signals`. */
export interface PageStamps {
  rank_stamp: number | null;
  fold: number | null;
  template_stamp: number | null;
  signal_values: string | null;
}

export function configStamp({ selectors, averageLengths, generation }: IndexConfig, { fingerprint }: Weighing): number {
  return hashText(
    JSON.stringify([
      INDEX_FORMAT,
      ANALYZER_VERSION,
      EXTRACTORS.fingerprint,
      SCHEMA.fingerprint,
      fingerprint,
      selectors,
      averageLengths,
      generation,
    ]),
  );
}

/** A page whose document has another stamp than this must be indexed again. */
export function pageStamp(config: number, { rank_stamp, fold, template_stamp, signal_values }: PageStamps): number {
  return hashText([config, rank_stamp ?? 0, fold ?? 0, template_stamp ?? 0].join() + (signal_values ?? ''));
}
