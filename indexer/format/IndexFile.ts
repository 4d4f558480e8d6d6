import { crc32 } from 'node:zlib';
import {
  DamagedDataError,
  errorCode,
  type FileSystem,
  type ReadableFile,
  readBytes,
  UnknownFormatError,
} from '../../common/index.js';
import { decodeJson, NO_BYTES } from './bytes.js';
import { FOOTER_BYTES, INDEX_VERSION, PAGE_BYTES, type Range, SIGNATURE } from './IndexFileWriter.js';
import type { ReadCache } from './ReadCache.js';

export const REBUILD_REMEDY = 'Run index with --rebuild to restore it from the stored pages.';

const SCAN_BYTES = 1 << 18;
/** Cache keys are a file's serial number times this, plus an offset. */
const MAX_FILE_BYTES = 2 ** 34;

export interface ByteSource {
  /** The result must not be changed. */
  read(offset: number, length: number): Uint8Array;
}

interface ColumnType<Column> {
  new (buffer: ArrayBuffer): Column;
}

/** An open index file. No byte leaves it unverified: a bad one throws DamagedDataError. */
export class IndexFile implements ByteSource {
  private static opened = 0;
  readonly bytes: number;
  private readonly cacheBase = (IndexFile.opened++ % 2 ** 19) * MAX_FILE_BYTES;
  private readonly bodyBytes: number;
  private readonly checksums: Buffer;
  private readonly sections: Record<string, Range>;
  private readonly loaded = new Map<string, unknown>();
  private holders = 1;

  static open(fileSystem: FileSystem, path: string, cache?: ReadCache): IndexFile {
    let file: ReadableFile | undefined;
    try {
      file = fileSystem.openForReading(path);
      return new IndexFile(file, path, cache);
    } catch (error) {
      file?.close();
      if (errorCode(error) === 'ENOENT') throw new DamagedDataError(`${path} is missing. ${REBUILD_REMEDY}`);
      throw error;
    }
  }

  private constructor(
    private readonly file: ReadableFile,
    readonly path: string,
    private readonly cache?: ReadCache,
  ) {
    this.bytes = file.size();
    const footer = readBytes(file, Math.max(0, this.bytes - FOOTER_BYTES), FOOTER_BYTES);
    if (footer.length < FOOTER_BYTES || footer.readUInt32LE(20) !== SIGNATURE) throw this.damage();
    this.bodyBytes = footer.readDoubleLE(0);
    const checksumBytes = Math.ceil(this.bodyBytes / PAGE_BYTES) * 4;
    const tailBytes = checksumBytes + footer.readUInt32LE(8) + FOOTER_BYTES;
    if (!(this.bodyBytes >= 0) || this.bodyBytes + tailBytes !== this.bytes) throw this.damage();
    const tail = readBytes(file, this.bytes - tailBytes, tailBytes);
    if (crc32(tail.subarray(0, -8)) !== footer.readUInt32LE(16)) throw this.damage();
    const version = footer.readUInt32LE(12);
    if (version !== INDEX_VERSION) throw new UnknownFormatError(path, version, INDEX_VERSION);
    this.checksums = tail;
    this.sections = decodeJson(tail.subarray(checksumBytes, -FOOTER_BYTES));
  }

  read(offset: number, length: number): Uint8Array {
    const cached = this.cache?.get(this.cacheBase + offset);
    if (cached?.length === length) return cached;
    const pages = this.readUncached(offset, length);
    // A short range would keep its whole pages in the cache.
    const bytes = this.cache && length < PAGE_BYTES ? pages.slice() : pages;
    this.cache?.set(this.cacheBase + offset, bytes);
    return bytes;
  }

  readUncached(offset: number, length: number): Uint8Array {
    const start = offset - (offset % PAGE_BYTES);
    const end = Math.min(Math.ceil((offset + length) / PAGE_BYTES) * PAGE_BYTES, this.bodyBytes);
    const pages = new Uint8Array(Buffer.allocUnsafeSlow(end - start).buffer);
    if (this.file.readInto(pages, start) < pages.length) throw this.damage();
    for (let at = 0; at < pages.length; at += PAGE_BYTES) {
      const expected = this.checksums.readUInt32LE(((start + at) / PAGE_BYTES) * 4);
      if (crc32(pages.subarray(at, at + PAGE_BYTES)) !== expected) throw this.damage();
    }
    return pages.subarray(offset - start, offset - start + length);
  }

  /** A source for reading forwards through the file in large steps, past the cache. */
  scanner(): ByteSource {
    let window = NO_BYTES;
    let start = 0;
    return {
      read: (offset, length) => {
        if (offset < start || offset + length > start + window.length) {
          window = this.readUncached(offset, Math.max(length, Math.min(SCAN_BYTES, this.bodyBytes - offset)));
          start = offset;
        }
        return window.subarray(offset - start, offset - start + length);
      },
    };
  }

  section(name: string): Uint8Array {
    return this.readUncached(...this.sections[name]);
  }

  /** A section of numbers, read on first use and then kept. */
  column<Column>(name: string, type: ColumnType<Column>): Column {
    return this.once(name, () => new type(this.section(name).slice().buffer));
  }

  json<Value>(name: string): Value {
    return this.once(name, () => decodeJson<Value>(this.section(name)));
  }

  /** Keeps something derived from this file for as long as the file is open. */
  once<Value>(name: string, load: () => Value): Value {
    if (!this.loaded.has(name)) this.loaded.set(name, load());
    return this.loaded.get(name) as Value;
  }

  verify(): void {
    for (let offset = 0; offset < this.bodyBytes; offset += SCAN_BYTES) {
      this.readUncached(offset, Math.min(SCAN_BYTES, this.bodyBytes - offset));
    }
  }

  /** Adds a holder. The file closes when the last one lets go. */
  share(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders === 0) this.file.close();
  }

  private damage(): DamagedDataError {
    return new DamagedDataError(`${this.path} is damaged. ${REBUILD_REMEDY}`);
  }
}
