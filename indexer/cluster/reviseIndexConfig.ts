import {
  type ContentSelectors,
  type PageRecord,
  PageRefusedError,
  type SqlClient,
  SqlPageStore,
  writeMeta,
} from '../../common/index.js';
import { LENGTH_OF_CODE } from '../embedded/format/fields.js';
import type { DocumentBuilder } from '../opensearch/DocumentBuilder.js';
import type { Pacer } from '../support/Pacer.js';
import type { PageTable } from './PageTable.js';
import { firstIndexConfig, type IndexConfig, readIndexConfig } from './indexConfig.js';
import { readPageSignals } from './pageSignals.js';

/** Ids are hashes, so the first pages are a fair sample. */
const SAMPLE_PAGES = 1000;
const PAGES_AT_ONCE = 16;
/** New averages have every page indexed again. They are measured when the store has grown or shrunk by this factor. */
const REMEASURING_FACTOR = 1.5;
/** The old ones stay unless one is off by this factor. */
const TOLERATED_FACTOR = 1.25;

const isWithin = (factor: number, a: number, b: number): boolean => a <= b * factor && b <= a * factor;

export interface ConfigWishes {
  selectors: ContentSelectors;
  builder: DocumentBuilder;
  rebuild: boolean;
}

/** Resolves to whether an earlier index is to be replaced, on request or for other selectors. */
export async function reviseIndexConfig(
  sql: SqlClient,
  pages: PageTable,
  { selectors, builder, rebuild }: ConfigWishes,
  pacer: Pacer,
): Promise<boolean> {
  const old = (await readIndexConfig(sql)) ?? firstIndexConfig(selectors);
  const isReplaced = old.measuredAt > 0 && (rebuild || JSON.stringify(old.selectors) !== JSON.stringify(selectors));
  const isAnew = isReplaced || old.measuredAt === 0;
  if (!isAnew && isWithin(REMEASURING_FACTOR, pages.size, old.measuredAt)) return false;
  const config = { ...old, selectors, measuredAt: pages.size, generation: old.generation + Number(rebuild) };
  const lengths = await measureLengths(sql, pages, config, builder, pacer);
  if (isAnew || !lengths.every((length, field) => isWithin(TOLERATED_FACTOR, length, old.averageLengths[field])))
    config.averageLengths = lengths;
  await writeMeta(sql, 'recipe', config);
  return isReplaced;
}

/** Over the pages that have the field. One that none of the sample has keeps its old average. */
async function measureLengths(
  sql: SqlClient,
  pages: PageTable,
  config: IndexConfig,
  builder: DocumentBuilder,
  pacer: Pacer,
): Promise<number[]> {
  const { averageLengths, selectors } = config;
  const lengths = averageLengths.map((): number[] => []);
  const ids = Array.from({ length: Math.min(pages.size, SAMPLE_PAGES) }, (_, page) => pages.idOf(page));
  while (ids.length > 0) {
    const records: PageRecord[] = [];
    for await (const record of new SqlPageStore(sql).entries(ids.splice(0, PAGES_AT_ONCE)))
      if (record.kind === 'page') records.push(record);
    for (const signals of await readPageSignals(sql, records)) {
      try {
        // Each record is let go at once, since it keeps its unpacked bytes.
        const codes = await builder.measure(records.shift() as PageRecord, signals, selectors);
        codes.forEach((code, field) => code > 0 && lengths[field].push(LENGTH_OF_CODE[code]));
      } catch (error) {
        if (!(error instanceof PageRefusedError)) throw error;
      }
      await pacer.pause();
    }
  }
  return lengths.map((each, field) =>
    each.length === 0 ? averageLengths[field] : each.reduce((sum, length) => sum + length) / each.length,
  );
}
