import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { DataFolder } from '../../platform/files/DataFolder.js';
import type { WritableFile } from '../../platform/files/FileSystem.js';
import type { SnapshotFile } from '../../platform/files/SnapshotFile.js';
import type { TopicWriter } from '../PageTopic.js';
import { FILE_SIGNATURE } from './blockCodec.js';
import { BlockPacker } from './BlockPacker.js';
import { catalogFile, type LogCatalog, type LogFile, logFileName, logFilePath } from './catalog.js';
import type { LogEntry } from '../records.js';
import { recoverCatalog } from './recovery.js';
import { needsRewriting, type RewritePolicy, rewriteLogFile } from './rewriting.js';

const DEFAULT_FILE_BYTES = 32 << 20;
/** A file is packed anew when loose blocks are this share of it, and of the size of a sealed file. */
const LOOSE_SHARE = { ofFile: 1 / 3, ofSealed: 1 / 64 };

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
export class PageLogWriter implements TopicWriter {
  private readonly packer = new BlockPacker();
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

  append(entry: LogEntry, sequence = this.appendedSequence + 1): number {
    this.packer.add(entry, sequence);
    return (this.appendedSequence = sequence);
  }

  /** Covers exactly the entries appended before the call. Calls must not overlap. */
  async sync(): Promise<void> {
    const { appendedSequence, catalog } = this;
    const blocks = await this.packer.takeAll();
    if (blocks.length === 0) return;
    const chunks: Uint8Array[] = blocks.map(({ bytes }) => bytes);
    if ((catalog.files.at(-1)?.bytes ?? 0) >= this.fileBytes) await this.close();
    if (!this.activeFile) {
      const file = { firstSequence: catalog.lastSequence + 1, revision: 0, bytes: 0 };
      this.activeFile = await this.data.fileSystem.openForAppending(logFilePath(this.data, file));
      catalog.files.push(file);
      chunks.unshift(FILE_SIGNATURE);
    }
    await this.activeFile.append(chunks);
    await this.activeFile.sync();
    const file = catalog.files[catalog.files.length - 1];
    for (const chunk of chunks) file.bytes += chunk.length;
    for (const { bytes, isLoose } of blocks) if (isLoose) file.looseBytes = (file.looseBytes ?? 0) + bytes.length;
    catalog.lastSequence = appendedSequence;
  }

  publish(): Promise<void> {
    return this.snapshot.publish(this.catalog);
  }

  /** Rewrites the files that the policy finds wasteful. Call it between commits. */
  async reclaim(policy: RewritePolicy): Promise<void> {
    for (const file of [...this.catalog.files]) {
      if (needsRewriting(this.data, file, policy))
        await this.replace(file, await rewriteLogFile(this.data, file, policy));
    }
  }

  /** Packs the files that a slow crawl has written into full blocks. Call it between commits. */
  async repack(which: 'sealed' | 'all'): Promise<void> {
    for (const file of this.catalog.files.slice(0, which === 'all' ? undefined : -1)) {
      const { bytes, looseBytes = 0 } = file;
      if (looseBytes < Math.max(bytes * LOOSE_SHARE.ofFile, this.fileBytes * LOOSE_SHARE.ofSealed)) continue;
      let isDamaged = false;
      const onDamage = (): unknown => (isDamaged = true);
      const repacked = await rewriteLogFile(this.data, file, () => 'keep', onDamage);
      // Damage stays where it is reported, until a refresh has fetched the lost pages again.
      file.looseBytes = undefined;
      await (isDamaged ? this.removeUnlistedFiles() : this.replace(file, repacked));
    }
  }

  async close(): Promise<void> {
    const file = this.activeFile;
    this.activeFile = undefined;
    await file?.close();
  }

  private async replace(file: LogFile, rewritten: LogFile): Promise<void> {
    const { files } = this.catalog;
    if (file === files.at(-1)) await this.close();
    files.splice(files.indexOf(file), 1, ...(rewritten.bytes > FILE_SIGNATURE.length ? [rewritten] : []));
    // Twice, so that the catalog a power cut might fall back on does not name the old file either.
    await this.publish();
    await this.publish();
    await this.removeUnlistedFiles();
  }

  private async removeUnlistedFiles(): Promise<void> {
    const listed = new Set(this.catalog.files.map(logFileName));
    for (const name of this.data.fileSystem.list(this.data.pages)) {
      if (name.endsWith('.log') && !listed.has(name)) await this.data.fileSystem.remove(join(this.data.pages, name));
    }
  }
}
