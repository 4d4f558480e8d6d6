import { join } from 'node:path';
import { DamagedDataError, type DataFolder, type KeyValueStore, SnapshotFile } from '../../../common/index.js';
import type { StoredEntry } from '../StateStore.js';

const FORMAT = { name: 'format', version: 1, remedy: 'Delete it; the next crawl writes it anew.' };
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
  // The version is kept beside LevelDB, which rewrites its files merely by opening them.
  const format = new SnapshotFile<string>(data.fileSystem, data.crawl, FORMAT);
  const isNew = format.read() === undefined;
  const level = await data.fileSystem.openDatabase(folder, refusal);
  try {
    if (committedSequence(level) < publishedSequence) {
      throw new DamagedDataError(
        `${folder} is missing or older than the stored pages. Export those, and import them into a new --data folder.`,
      );
    }
    if (isNew) await format.publish('crawl database');
    return level;
  } catch (error) {
    await level.close();
    throw error;
  }
}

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
