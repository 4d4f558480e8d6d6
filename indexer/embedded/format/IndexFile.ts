import { crc32 } from 'node:zlib';
import {
  DamagedDataError,
  errorCode,
  type FileSystem,
  type ReadableFile,
  readBytes,
  UnknownFormatError,
} from '../../../common/index.js';
import { decodeJson, fixedAt, NO_BYTES } from '../../support/bytes.js';
import { type ByteSource, FileScanner, SCAN_BYTES } from './FileScanner.js';
import {
  FOOTER_BYTES,
  INDEX_VERSION,
  OLDEST_INDEX_VERSION,
  PAGE_BYTES,
  type Range,
  SIGNATURE,
} from './IndexFileWriter.js';
import { CachedRanges, type ReadCache } from './ReadCache.js';

export const REBUILD_REMEDY = 'Run index with --rebuild to restore it from the stored pages.';

const COLUMN_PIECE_BYTES = 4096;
const DOUBLE = new DataView(new ArrayBuffer(8));

/** The pages of the last brief read in this thread, and of which file. A next one is often nearby. */
const lastRead = { pages: new Uint8Array(SCAN_BYTES), file: undefined as object | undefined, start: 0, end: 0 };

export type { ByteSource };

export type NumberColumn = Uint8Array | Uint16Array | Uint32Array;

interface ColumnType<Column> {
  new (buffer: ArrayBuffer): Column;
}

/** An open index file. No byte leaves it unverified: a bad one throws DamagedDataError. */
export class IndexFile implements ByteSource {
  readonly bytes: number;
  private readonly cache?: CachedRanges;
  private readonly bodyBytes: number;
  private readonly checksums: Buffer;
  private readonly sections: Record<string, Range>;
  private readonly loaded = new Map<string, unknown>();
  private readonly lastPieces: Partial<Record<string, { start: number; bytes: Uint8Array }>> = {};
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
    cache?: ReadCache,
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
    if (version > INDEX_VERSION || version < OLDEST_INDEX_VERSION)
      throw new UnknownFormatError(path, version, INDEX_VERSION);
    this.checksums = tail;
    this.sections = decodeJson(tail.subarray(checksumBytes, -FOOTER_BYTES));
    this.cache = cache && new CachedRanges(cache);
  }

  read(offset: number, length: number): Uint8Array {
    const cached = this.cache?.get(offset);
    if (cached?.length === length) return cached;
    const bytes = this.readUncached(offset, length);
    this.cache?.set(offset, bytes);
    return bytes;
  }

  readUncached(offset: number, length: number): Uint8Array {
    const bytes = this.readBriefly(offset, length);
    return bytes.buffer === lastRead.pages.buffer ? bytes.slice() : bytes;
  }

  /** The bytes may change with the next read of any file. It spares making a buffer, which takes as long as the read. */
  readBriefly(offset: number, length: number): Uint8Array {
    if (lastRead.file !== this.file || offset < lastRead.start || offset + length > lastRead.end) {
      const start = offset - (offset % PAGE_BYTES);
      const end = Math.min(Math.ceil((offset + length) / PAGE_BYTES) * PAGE_BYTES, this.bodyBytes);
      if (end - start > lastRead.pages.length) {
        const pages = new Uint8Array(Buffer.allocUnsafeSlow(end - start).buffer);
        return this.readPages(pages, start).subarray(offset - start, offset - start + length);
      }
      lastRead.file = undefined;
      this.readPages(lastRead.pages.subarray(0, end - start), start);
      [lastRead.file, lastRead.start, lastRead.end] = [this.file, start, end];
    }
    return lastRead.pages.subarray(offset - lastRead.start, offset - lastRead.start + length);
  }

  /** A source for reading forwards through the file in large steps, past the cache. */
  scanner(): FileScanner {
    return new FileScanner(this, this.bodyBytes);
  }

  hasSection(name: string): boolean {
    return name in this.sections;
  }

  sectionBytes(name: string): number {
    return this.sections[name][1];
  }

  section(name: string): Uint8Array {
    return this.readUncached(...this.sections[name]);
  }

  /** A section of numbers, read on first use and then kept. */
  column<Column>(name: string, type: ColumnType<Column>): Column {
    return this.once(name, () => this.readColumn(name, type));
  }

  /** The same, but not kept. */
  readColumn<Column>(name: string, type: ColumnType<Column>): Column {
    return new type(this.readBriefly(...this.sections[name]).slice().buffer);
  }

  /** What `numberSection` wrote for `count` values. It is not kept. */
  readNumbers(name: string, count: number): NumberColumn {
    const width = this.sectionBytes(name) / count;
    return this.readColumn<NumberColumn>(name, width === 1 ? Uint8Array : width === 2 ? Uint16Array : Uint32Array);
  }

  /** One value of a section of numbers, by way of the cache, so that the section need not be in memory. */
  valueAt(name: string, index: number, width: 1 | 4 | 8): number {
    const inPiece = (index * width) % COLUMN_PIECE_BYTES;
    const bytes = this.pieceOf(name, index * width - inPiece);
    if (width === 1) return bytes[inPiece];
    if (width === 4) return fixedAt(bytes, inPiece) >>> 0;
    DOUBLE.setInt32(0, fixedAt(bytes, inPiece), true);
    DOUBLE.setInt32(4, fixedAt(bytes, inPiece + 4), true);
    return DOUBLE.getFloat64(0, true);
  }

  json<Value>(name: string): Value {
    return this.once(name, () => decodeJson<Value>(this.section(name)));
  }

  /** Keeps something derived from this file for as long as the file is open. */
  once<Value>(name: string, load: () => Value): Value {
    let value = this.loaded.get(name);
    if (value === undefined) this.loaded.set(name, (value = load()));
    return value as Value;
  }

  /** Lets go of all that `once` has kept. */
  forget(): void {
    this.loaded.clear();
  }

  verify(): void {
    for (let offset = 0; offset < this.bodyBytes; offset += SCAN_BYTES) {
      this.readBriefly(offset, Math.min(SCAN_BYTES, this.bodyBytes - offset));
    }
  }

  /** Adds a holder. The file closes when the last one lets go. */
  share(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders > 0) return;
    this.cache?.release();
    this.file.close();
  }

  /** The last of each section is kept, for a walk through it in order. */
  private pieceOf(name: string, start: number): Uint8Array {
    const last = (this.lastPieces[name] ??= { start: -1, bytes: NO_BYTES });
    if (last.start !== start) {
      const section = this.sections[name];
      last.bytes = this.read(section[0] + start, Math.min(COLUMN_PIECE_BYTES, section[1] - start));
      last.start = start;
    }
    return last.bytes;
  }

  private readPages(pages: Uint8Array, start: number): Uint8Array {
    if (this.file.readInto(pages, start) < pages.length) throw this.damage();
    for (let at = 0; at < pages.length; at += PAGE_BYTES) {
      const expected = this.checksums.readUInt32LE(((start + at) / PAGE_BYTES) * 4);
      if (crc32(pages.subarray(at, at + PAGE_BYTES)) !== expected) throw this.damage();
    }
    return pages;
  }

  private damage(): DamagedDataError {
    return new DamagedDataError(`${this.path} is damaged. ${REBUILD_REMEDY}`);
  }
}
