import {
  BusyError,
  type DataFolder,
  DiskError,
  DowserError,
  errorMessage,
  type KeyValueStore,
  PageLogReader,
  UnknownFormatError,
} from '../../common/index.js';
import { damagedDatabase, openLevel, scanLevel } from '../state/folder/level.js';
import { readCrawlStatus } from '../state/folder/statusFile.js';
import type { UrlState } from '../state/UrlState.js';
import { STATE_PREFIX } from '../state/UrlTable.js';

const REFETCH = 'Run crawl --refresh to fetch the lost pages again.';

export interface StoreCheck {
  pages: number;
  records: number;
  /** Each names the damage and the remedy. */
  problems: string[];
  /** False during a crawl, when only the page log can be read. */
  databaseChecked: boolean;
  /** Set if the database went unchecked because of its disk: LevelDB writes merely by opening. */
  diskFault?: string;
}

/** Verifies every checksum of the page log, and that the crawl database agrees with it. It repairs nothing. */
export async function checkStore(data: DataFolder): Promise<StoreCheck> {
  const check: StoreCheck = { pages: 0, records: 0, problems: [], databaseChecked: false };
  const attempt = async (step: () => unknown): Promise<void> => {
    try {
      await step();
    } catch (error) {
      if (error instanceof DiskError) return void (check.diskFault = error.message);
      if (error instanceof UnknownFormatError || !(error instanceof DowserError)) throw error;
      if (!(error instanceof BusyError)) check.problems.push(error.message);
    }
  };
  const reader = new PageLogReader(data);
  let database: KeyValueStore | undefined;
  await attempt(() => readCrawlStatus(data));
  await attempt(async () => {
    const lastSequence = reader.position()?.lastSequence ?? 0;
    await attempt(async () => (database = await openLevel(data, lastSequence)));
    try {
      const pages = checkLog(reader, check);
      if (database)
        await checkDatabase(database, pages, reader.position()?.lastSequence ?? 0, check).catch((error: Error) => {
          // A table that is cut short, or lost, shows only when it is read.
          throw error instanceof DowserError ? error : damagedDatabase(errorMessage(error));
        });
    } finally {
      await database?.close();
    }
  });
  return check;
}

/** Gives the sequence number of each page that the log now holds. */
function checkLog(reader: PageLogReader, check: StoreCheck): Map<string, number> {
  const pages = new Map<string, number>();
  const onDamage = ({ path, offset }: { path: string; offset: number }): unknown =>
    check.problems.push(`${path} is damaged or missing at byte ${offset}. ${REFETCH}`);
  for (const { kind, key, sequence } of reader.read({ onDamage })) {
    check.records++;
    if (kind === 'page') pages.set(key, sequence);
    else if (kind !== 'outcome') pages.delete(key);
  }
  check.pages = pages.size;
  return pages;
}

async function checkDatabase(
  database: KeyValueStore,
  pages: Map<string, number>,
  published: number,
  check: StoreCheck,
): Promise<void> {
  const mismatched: string[] = [];
  for await (const states of scanLevel(database, STATE_PREFIX)) {
    for (const [name, json] of states) {
      const key = name.slice(STATE_PREFIX.length);
      const { page, entrySequence = 0 } = JSON.parse(json) as UrlState;
      // After a kill the database may be one commit ahead of what readers see.
      if (entrySequence <= published && page?.sequence !== pages.get(key)) mismatched.push(key);
    }
  }
  if (mismatched.length > 0)
    check.problems.push(
      `The page log lacks the current record of ${mismatched.length} URLs, such as ${mismatched[0]}. ${REFETCH}`,
    );
  check.databaseChecked = true;
}
