import { join } from 'node:path';
import {
  DamagedDataError,
  type DataFolder,
  DowserError,
  errorMessage,
  type KeyValueStore,
  SnapshotFile,
} from '../../../common/index.js';
import type { StoredEntry } from '../StateStore.js';
import { findDamagedFiles } from './levelChecksums.js';

/** Version 2 has only added to version 1, so that is read as it is. */
const FORMAT = { name: 'format', version: 2, oldestVersion: 1, remedy: 'Delete it; the next crawl writes it anew.' };
const FORMAT_MARK = `crawl database, version ${FORMAT.version}`;
const START_AFRESH = 'The stored pages are whole: export them, and import them into a new --data folder.';
const SCAN_CHUNK = 1000;
/** Sorts after every character that a key can hold. */
const KEY_END = '\u{10ffff}';

/** The key of the last record of the page log that the database has recorded. */
export const SEQUENCE_KEY = 'sequence';

export const committedSequence = (level: KeyValueStore): number => Number(level.getSync(SEQUENCE_KEY) ?? 0);

/** `publishedSequence` is how far the page log goes. The database must have come at least that far. */
export async function openLevel(data: DataFolder, publishedSequence: number): Promise<KeyValueStore> {
  const folder = join(data.crawl, 'database');
  const refusal = `Another crawler is using ${data.root}. Stop it or wait for it, or name another folder with --data.`;
  formatFile(data).read();
  // Opening it would drop what it cannot read, and give the rest new checksums.
  const damaged = findDamagedFiles(data.fileSystem, folder);
  if (damaged.length > 0) throw damagedDatabase(damaged.join(', '));
  const level = await data.fileSystem.openDatabase(folder, refusal).catch((error: Error) => {
    throw /Corruption/.test(error.message) ? damagedDatabase(errorMessage(error.cause)) : error;
  });
  try {
    if (committedSequence(level) < publishedSequence) {
      throw new DamagedDataError(
        `${folder} is missing or older than the stored pages. Export those, and import them into a new --data folder.`,
      );
    }
    return level;
  } catch (error) {
    await level.close();
    throw error instanceof DowserError ? error : damagedDatabase(errorMessage(error));
  }
}

/** Call it before writing, so that a release that knows only an older version leaves the database alone. */
export async function markFormat(data: DataFolder): Promise<void> {
  const format = formatFile(data);
  if (format.read() !== FORMAT_MARK) await format.publish(FORMAT_MARK);
}

export const damagedDatabase = (where: string): DamagedDataError =>
  new DamagedDataError(`The crawl database is damaged: ${where}. ${START_AFRESH}`);

/** The version is kept beside LevelDB, which rewrites its files merely by opening them. */
const formatFile = (data: DataFolder): SnapshotFile<string> => new SnapshotFile(data.fileSystem, data.crawl, FORMAT);

export function readRange(level: KeyValueStore, prefix: string, first: string, limit: number): Promise<StoredEntry[]> {
  return level.iterator({ gte: first, lt: prefix + KEY_END, limit }).all();
}

export async function* scanLevel(level: KeyValueStore, prefix: string): AsyncGenerator<StoredEntry[]> {
  for (let first = prefix; ;) {
    const entries = await readRange(level, prefix, first, SCAN_CHUNK);
    if (entries.length === 0) return;
    first = `${entries[entries.length - 1][0]}\0`;
    yield entries;
  }
}
