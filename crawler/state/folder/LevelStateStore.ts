import {
  type DataFolder,
  type KeyValueStore,
  type LogEntry,
  PageLogReader,
  PageLogWriter,
  type RewritePolicy,
} from '../../../common/index.js';
import type { PublishedStatus } from '../PublishedStatus.js';
import type { Commit, StateStore, StoredEntry } from '../StateStore.js';
import { committedSequence, markFormat, openLevel, readRange, scanLevel, SEQUENCE_KEY } from './level.js';
import { StatusFiles } from './statusFile.js';

/**
 * LevelDB and the page log. Only one process can have them open.
 *
 * A commit syncs the log and then writes the database, and `show` moves the log's synced mark. The database write is
 * the moment of truth: on opening, records beyond it are cut off unseen, and records before it are published.
 */
export class LevelStateStore implements StateStore {
  readonly lostRecords: boolean;
  private committed: number;
  private shown: number;

  private constructor(
    private readonly level: KeyValueStore,
    private readonly log: PageLogWriter,
    private readonly status: StatusFiles,
  ) {
    this.lostRecords = log.lostRecords;
    this.committed = this.shown = committedSequence(level);
  }

  static async open(data: DataFolder, fileBytes?: number): Promise<LevelStateStore> {
    // A log of an unknown version is refused before LevelDB touches anything.
    const level = await openLevel(data, new PageLogReader(data).position()?.lastSequence ?? 0);
    try {
      await markFormat(data);
      const log = await PageLogWriter.open(data, { committedSequence: committedSequence(level), fileBytes });
      return new LevelStateStore(level, log, new StatusFiles(data));
    } catch (error) {
      await level.close();
      throw error;
    }
  }

  get(key: string): string | undefined {
    return this.level.getSync(key);
  }

  queued(prefix: string, first: string, limit: number): Promise<StoredEntry[]> {
    return readRange(this.level, prefix, first, limit);
  }

  scan(prefix: string): AsyncIterable<StoredEntry[]> {
    return scanLevel(this.level, prefix);
  }

  append(entry: LogEntry): number {
    return this.log.append(entry);
  }

  async commit({ changes }: Commit): Promise<void> {
    const { lastSequence } = this.log;
    await this.log.sync();
    const batch = this.level.batch();
    for (const [key, value] of changes) {
      if (value === undefined) batch.del(key);
      else batch.put(key, JSON.stringify(value));
    }
    await batch.put(SEQUENCE_KEY, String(lastSequence)).write({ sync: true });
    this.committed = lastSequence;
  }

  async show(): Promise<void> {
    if (this.shown === this.committed) return;
    await this.log.publish();
    this.shown = this.committed;
    await this.log.repack('sealed');
  }

  reclaim(policy: RewritePolicy): Promise<void> {
    return this.log.reclaim(policy);
  }

  tidy(): Promise<void> {
    return this.log.repack('all');
  }

  writeStatus(status: PublishedStatus): Promise<void> {
    return this.status.write(status);
  }

  close(): Promise<void> {
    return this.log.close().finally(() => this.level.close());
  }
}
