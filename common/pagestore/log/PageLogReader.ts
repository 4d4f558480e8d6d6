import QuickLRU from 'quick-lru';
import { errorCode } from '../../platform/errors.js';
import type { DataFolder } from '../../platform/files/DataFolder.js';
import type { ReadableFile } from '../../platform/files/FileSystem.js';
import type { SnapshotFile } from '../../platform/files/SnapshotFile.js';
import { catalogFile, type LogCatalog, logFilePath } from './catalog.js';
import { LogFileScanner, type PlacedFrame } from './LogFileScanner.js';
import type { LogRecord } from '../records.js';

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

interface OpenLogFile {
  id: string;
  path: string;
  bytes: number;
  file?: ReadableFile;
  nextSequence: number;
}

/** Reads the page log while a crawler may be writing or compacting it. It holds no file open between calls. */
export class PageLogReader {
  private readonly catalog: SnapshotFile<LogCatalog>;
  /** By path: the blocks of a file, as far as it has been walked. */
  private readonly knownFrames = new QuickLRU<string, PlacedFrame[]>({ maxSize: 8 });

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

  /** Records in order. Numbers have gaps where superseded records were reclaimed. */
  *read({ after = 0, through = Infinity, onDamage = () => {} }: ReadOptions = {}): Generator<LogRecord> {
    const last = Math.min(through, this.catalog.read()?.lastSequence ?? 0);
    for (let next = after + 1; next <= last;) {
      const { path, bytes, file, nextSequence } = this.openFileWith(next);
      if (file) {
        try {
          const scanner = new LogFileScanner(file, bytes, (offset) => onDamage({ path, offset }));
          for (const frame of scanner.frames()) {
            if (frame.lastSequence < next) continue;
            for (const record of scanner.records(frame)) {
              if (record.sequence >= next && record.sequence <= last) yield record;
            }
            if (frame.lastSequence >= last) return;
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
    return this.blockAround(sequence).find((record) => record.sequence === sequence);
  }

  /** Those of the records that are there. With rising `sequences`, each block is read once. */
  *getEach(sequences: Iterable<number>): Generator<LogRecord> {
    let block: LogRecord[] = [];
    for (const sequence of sequences) {
      if (!(sequence >= block[0]?.sequence && sequence <= block[block.length - 1].sequence))
        block = this.blockAround(sequence);
      const record = block.find((each) => each.sequence === sequence);
      if (record) yield record;
    }
  }

  private blockAround(sequence: number): LogRecord[] {
    const { id, path, bytes, file } = this.openFileWith(sequence);
    if (!file) return [];
    try {
      const scanner = new LogFileScanner(file, bytes);
      const frames = this.knownFrames.get(id + path) ?? [];
      this.knownFrames.set(id + path, frames);
      const last = frames.at(-1);
      if ((last?.lastSequence ?? 0) < sequence) {
        for (const frame of scanner.frames(last ? last.offset + last.totalBytes : 0)) {
          if (frames.push(frame) && frame.lastSequence >= sequence) break;
        }
      }
      const frame = frames.find(({ lastSequence }) => lastSequence >= sequence);
      return frame ? scanner.records(frame) : [];
    } finally {
      file.close();
    }
  }

  /** Looks again when a file has vanished, since the crawler may just have rewritten it. */
  private openFileWith(sequence: number): OpenLogFile {
    for (let missingPath = ''; ;) {
      const { id = '', files = [] } = this.catalog.read() ?? {};
      const slot = files.findLastIndex((file) => file.firstSequence <= sequence);
      const nextSequence = files.at(slot + 1)?.firstSequence ?? Infinity;
      if (slot < 0) return { id, path: '', bytes: 0, nextSequence };
      const place = { id, path: logFilePath(this.data, files[slot]), bytes: files[slot].bytes, nextSequence };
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
