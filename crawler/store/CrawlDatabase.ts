import { join } from 'node:path';
import { DamagedDataError, type DataFolder, type KeyValueStore, SnapshotFile } from '../../common/index.js';

const FORMAT = { name: 'format', version: 1, remedy: 'Delete it; the next crawl writes it anew.' };
const SCAN_CHUNK = 1000;
const REMEMBERED_READS = 2000;
/** Sorts after every character that a key can hold. */
const KEY_END = '\u{10ffff}';

/**
 * LevelDB behind a layer of uncommitted changes, so that the crawler decides synchronously and commits in batches.
 * Values are JSON, and must not be changed once they are put.
 */
export class CrawlDatabase {
  private changes = new Map<string, unknown>();
  private committing = new Map<string, unknown>();
  /** Committed values, and missing ones, that were read lately. A visit asks for each of its keys several times. */
  private reads = new Map<string, unknown>();

  constructor(private readonly level: KeyValueStore) {}

  get uncommittedChanges(): number {
    return this.changes.size;
  }

  get<Value>(key: string): Value | undefined {
    const layer = this.changes.has(key) ? this.changes : this.committing;
    return layer.has(key) ? (layer.get(key) as Value | undefined) : this.getCommitted(key);
  }

  getCommitted<Value>(key: string): Value | undefined {
    if (this.reads.has(key)) return this.reads.get(key) as Value | undefined;
    const json = this.level.getSync(key);
    const value = json === undefined ? undefined : (JSON.parse(json) as Value);
    if (this.reads.size >= REMEMBERED_READS) this.reads = new Map();
    this.reads.set(key, value);
    return value;
  }

  put(key: string, value: unknown): void {
    this.changes.set(key, value);
  }

  delete(key: string): void {
    this.changes.set(key, undefined);
  }

  /** Takes the changes made so far, and gives the function that writes them durably, all or none. */
  prepareCommit(): () => Promise<void> {
    const changes = (this.committing = this.changes);
    this.changes = new Map();
    return async () => {
      const batch = this.level.batch();
      for (const [key, value] of changes) {
        if (value === undefined) batch.del(key);
        else batch.put(key, JSON.stringify(value));
      }
      await batch.write({ sync: true });
      for (const key of changes.keys()) this.reads.delete(key);
      this.committing = new Map();
    };
  }

  /** Committed entries whose keys have the prefix, from the key `first` on. */
  async range<Value>(prefix: string, first: string, limit: number): Promise<[string, Value][]> {
    const entries = await this.level.iterator({ gte: first, lt: prefix + KEY_END, limit }).all();
    return entries.map(([key, json]) => [key, JSON.parse(json) as Value]);
  }

  /** All committed entries with the prefix, in chunks, and with the prefix cut from their keys. */
  async *scan<Value>(prefix: string): AsyncGenerator<[string, Value][]> {
    for (let first = prefix; ;) {
      const entries = await this.range<Value>(prefix, first, SCAN_CHUNK);
      if (entries.length === 0) return;
      first = `${entries[entries.length - 1][0]}\0`;
      yield entries.map(([key, value]) => [key.slice(prefix.length), value]);
    }
  }

  close(): Promise<void> {
    return this.level.close();
  }
}

/** `publishedSequence` is how far the page log goes. The database must have come at least that far. */
export async function openCrawlDatabase(data: DataFolder, publishedSequence: number): Promise<CrawlDatabase> {
  const folder = join(data.crawl, 'database');
  const refusal = `Another crawler is using ${data.root}. Stop it or wait for it, or name another folder with --data.`;
  // The version is kept beside LevelDB, which rewrites its files merely by opening them.
  const format = new SnapshotFile<string>(data.fileSystem, data.crawl, FORMAT);
  const isNew = format.read() === undefined;
  const database = new CrawlDatabase(await data.fileSystem.openDatabase(folder, refusal));
  try {
    if ((database.get<number>('sequence') ?? 0) < publishedSequence) {
      throw new DamagedDataError(
        `${folder} is missing or older than the stored pages. Export those, and import them into a new --data folder.`,
      );
    }
    if (isNew) await format.publish('crawl database');
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}
