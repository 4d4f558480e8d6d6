import QuickLRU from 'quick-lru';
import { errorCode } from '../errors.js';
import type { DataFolder } from '../storage/DataFolder.js';
import type { ReadableFile } from '../storage/FileSystem.js';
import type { SnapshotFile } from '../storage/SnapshotFile.js';
import { catalogFile, type LogCatalog, type LogFile, logFilePath } from './catalog.js';
import { LogFileScanner } from './LogFileScanner.js';
import type { LogRecord } from './records.js';

const SCAN_READ_AHEAD = 1 << 20;
const SEEK_READ_AHEAD = 1024;

export interface LogDamage {
  path: string;
  offset: number;
}

export interface ReadOptions {
  /** Start after this sequence number. */
  after?: number;
  /** Stop after this one, or at the synced mark as it stands when reading begins. */
  through?: number;
  /** Damaged records are left out, and reported here. */
  onDamage?: (damage: LogDamage) => void;
}

export interface LogPosition {
  /** Tells this log from another that was once in the same folder. */
  id: string;
  lastSequence: number;
  bytes: number;
}

/** Where the records of one file lie, as far as it has been walked. */
interface OffsetTable {
  sequences: number[];
  offsets: number[];
  end: number;
}

/** Reads the page log while a crawler may be writing or compacting it. It holds no file open between calls. */
export class PageLogReader {
  private readonly catalog: SnapshotFile<LogCatalog>;
  private readonly offsetTables = new QuickLRU<string, OffsetTable>({ maxSize: 16 });

  constructor(private readonly data: DataFolder) {
    this.catalog = catalogFile(data);
  }

  /** The synced mark, or undefined before the first crawl. */
  position(): LogPosition | undefined {
    const catalog = this.catalog.read();
    if (!catalog) return undefined;
    return {
      id: catalog.id,
      lastSequence: catalog.lastSequence,
      bytes: catalog.files.reduce((sum, file) => sum + file.bytes, 0),
    };
  }

  /**
   * Records in order. Numbers have gaps where superseded records were reclaimed.
   * A page's bytes are views into a much larger buffer: copy them to keep them or to post them to a thread.
   */
  *read({ after = 0, through = Infinity, onDamage = () => {} }: ReadOptions = {}): Generator<LogRecord> {
    const last = Math.min(through, this.catalog.read()?.lastSequence ?? 0);
    for (let next = after + 1; next <= last;) {
      const { path, bytes, file, nextSequence } = this.openFileWith(next);
      if (file) {
        try {
          const scanner = new LogFileScanner(file, bytes, SCAN_READ_AHEAD, (offset) => onDamage({ path, offset }));
          for (const frame of scanner.frames()) {
            if (frame.sequence > last) return;
            const record = frame.sequence >= next ? scanner.record(frame) : undefined;
            if (record) yield record;
          }
        } finally {
          file.close();
        }
      } else if (bytes > 0) {
        onDamage({ path, offset: 0 });
      }
      next = nextSequence;
    }
  }

  /** One record, or undefined if it was reclaimed or is damaged. */
  get(sequence: number): LogRecord | undefined {
    const { path, bytes, file } = this.openFileWith(sequence);
    if (!file) return undefined;
    try {
      const scanner = new LogFileScanner(file, bytes, SEEK_READ_AHEAD);
      const table = this.offsetTables.get(path) ?? { sequences: [], offsets: [], end: 0 };
      this.offsetTables.set(path, table);
      if ((table.sequences.at(-1) ?? 0) < sequence) extendTable(table, scanner, sequence);
      const slot = table.sequences.indexOf(sequence);
      const frame = slot < 0 ? undefined : scanner.frameAt(table.offsets[slot]);
      return frame?.sequence === sequence ? scanner.record(frame) : undefined;
    } finally {
      file.close();
    }
  }

  /** Looks again when a file has vanished, since the crawler may just have rewritten it. */
  private openFileWith(sequence: number): { path: string; bytes: number; file?: ReadableFile; nextSequence: number } {
    for (let missingPath = ''; ;) {
      const files: LogFile[] = this.catalog.read()?.files ?? [];
      const slot = files.findLastIndex((file) => file.firstSequence <= sequence);
      const nextSequence = files.at(slot + 1)?.firstSequence ?? Infinity;
      if (slot < 0) return { path: '', bytes: 0, nextSequence };
      const place = { path: logFilePath(this.data, files[slot]), bytes: files[slot].bytes, nextSequence };
      if (place.path === missingPath) return place;
      try {
        return { ...place, file: this.data.fileSystem.openForReading(place.path) };
      } catch (error) {
        if (errorCode(error) !== 'ENOENT') throw error;
        missingPath = place.path;
      }
    }
  }
}

function extendTable(table: OffsetTable, scanner: LogFileScanner, wantedSequence: number): void {
  for (const frame of scanner.frames(table.end)) {
    table.sequences.push(frame.sequence);
    table.offsets.push(frame.offset);
    table.end = frame.offset + frame.totalBytes;
    if (frame.sequence >= wantedSequence) return;
  }
}
