import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { DataFolder } from '../storage/DataFolder.js';
import type { WritableFile } from '../storage/FileSystem.js';
import type { SnapshotFile } from '../storage/SnapshotFile.js';
import { catalogFile, type LogCatalog, type LogFile, logFileName, logFilePath } from './catalog.js';
import { encodeRecord, FILE_SIGNATURE } from './recordCodec.js';
import type { LogEntry } from './records.js';
import { recoverCatalog } from './recovery.js';
import { type RewritePolicy, rewriteLogFile } from './rewriting.js';

const DEFAULT_FILE_BYTES = 32 << 20;

export interface WriterOptions {
  /** The last record that the writer's own database has recorded. It may be ahead of the synced mark after a crash. */
  committedSequence?: number;
  /** A file is sealed once it is this long. */
  fileBytes?: number;
}

/**
 * The one writer of a page log; the caller holds the lock. `append` numbers entries, `sync` makes them durable,
 * and `publish` shows them to readers. Between the last two, the crawler commits its database.
 * After a failed call the writer can only be closed.
 */
export class PageLogWriter {
  private pending: Uint8Array[] = [];
  private appendedSequence: number;
  private activeFile?: WritableFile;

  private constructor(
    private readonly data: DataFolder,
    private readonly snapshot: SnapshotFile<LogCatalog>,
    private readonly catalog: LogCatalog,
    private readonly fileBytes: number,
    /** Committed records were found missing on opening. */
    readonly lostRecords: boolean,
  ) {
    this.appendedSequence = catalog.lastSequence;
  }

  static async open(data: DataFolder, options: WriterOptions = {}): Promise<PageLogWriter> {
    const snapshot = catalogFile(data);
    const catalog = snapshot.read() ?? { id: randomUUID(), lastSequence: 0, files: [] };
    const intact = recoverCatalog(data, catalog, options.committedSequence ?? 0);
    const writer = new PageLogWriter(data, snapshot, catalog, options.fileBytes ?? DEFAULT_FILE_BYTES, !intact);
    const last = catalog.files.at(-1);
    if (last && intact) writer.activeFile = await data.fileSystem.openForAppending(logFilePath(data, last), last.bytes);
    try {
      await writer.publish();
      await writer.removeUnlistedFiles();
    } catch (error) {
      await writer.close();
      throw error;
    }
    return writer;
  }

  get lastSequence(): number {
    return this.appendedSequence;
  }

  append(entry: LogEntry): number {
    this.pending.push(...encodeRecord(entry, ++this.appendedSequence));
    return this.appendedSequence;
  }

  /** Covers exactly the entries appended before the call. Calls must not overlap. */
  async sync(): Promise<void> {
    const { pending: chunks, appendedSequence, catalog } = this;
    if (chunks.length === 0) return;
    this.pending = [];
    if ((catalog.files.at(-1)?.bytes ?? 0) >= this.fileBytes) await this.close();
    if (!this.activeFile) {
      const file = { firstSequence: catalog.lastSequence + 1, revision: 0, bytes: 0 };
      this.activeFile = await this.data.fileSystem.openForAppending(logFilePath(this.data, file));
      catalog.files.push(file);
      chunks.unshift(FILE_SIGNATURE);
    }
    await this.activeFile.append(chunks);
    await this.activeFile.sync();
    catalog.files[catalog.files.length - 1].bytes += chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    catalog.lastSequence = appendedSequence;
  }

  publish(): Promise<void> {
    return this.snapshot.publish(this.catalog);
  }

  /** Rewrites the files that the policy finds wasteful. Call it between commits, with nothing appended. */
  async reclaim(policy: RewritePolicy): Promise<void> {
    const { files } = this.catalog;
    for (const file of [...files]) {
      const rewritten: LogFile | undefined = await rewriteLogFile(this.data, file, policy);
      if (!rewritten) continue;
      if (file === files.at(-1)) await this.close();
      files.splice(files.indexOf(file), 1, ...(rewritten.bytes > FILE_SIGNATURE.length ? [rewritten] : []));
      // Twice, so that the catalog a power cut might fall back on does not name the old file either.
      await this.publish();
      await this.publish();
      await this.removeUnlistedFiles();
    }
  }

  async close(): Promise<void> {
    const file = this.activeFile;
    this.activeFile = undefined;
    await file?.close();
  }

  private async removeUnlistedFiles(): Promise<void> {
    const listed = new Set(this.catalog.files.map(logFileName));
    for (const name of this.data.fileSystem.list(this.data.pages)) {
      if (name.endsWith('.log') && !listed.has(name)) await this.data.fileSystem.remove(join(this.data.pages, name));
    }
  }
}
