/*
 * The files of `vectors/`. Numbers are little-endian. A `.vectors` file is an immutable run of rows, one for each distinct
 * passage:
 *
 *   for each row, its sign bits; a CRC-32 of those
 *   for each row, the hash of its text; a CRC-32 of those
 *   for each row, a byte for each dimension, and a CRC-32 of the row
 *
 * Rows are numbered through the files of one model, in the manifest's order. A `.pages` file says which belong to which
 * page; see PageRows. The manifest has the version for all of them.
 */
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import {
  DamagedDataError,
  type DataFolder,
  errorCode,
  type ModelPin,
  PASSAGE_HASH_BYTES,
  type ReadableFile,
  readBytes,
  signBits,
  SnapshotFile,
  writeSyncedFile,
} from '../../../common/index.js';

const CHECKSUM_BYTES = 4;
const REMEDY = 'Run index --no-semantic, and then index --semantic.';

/** The vectors of one model. */
export interface VectorSpace {
  pin: ModelPin;
  files: string[];
  pages?: string;
}

export interface VectorManifest {
  /** The first is searched. A second takes its place when it is complete. */
  spaces: VectorSpace[];
  /** The highest number in the name of a file that was ever published. */
  serial: number;
  /** Of the list of pages that it was last checked against. */
  stamp?: string;
}

export interface VectorRow {
  hash: string;
  vector: Int8Array;
}

export const vectorFolder = ({ root }: DataFolder): string => join(root, 'vectors');

export const vectorManifest = (data: DataFolder): SnapshotFile<VectorManifest> =>
  new SnapshotFile(data.fileSystem, vectorFolder(data), { name: 'manifest', version: 1, remedy: REMEDY });

export function withChecksum(bytes: Uint8Array): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(bytes));
  return Buffer.concat([bytes, checksum]);
}

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** A file gets its name only when it is whole. */
export async function writeVectorFile(data: DataFolder, name: string, chunks: Uint8Array[]): Promise<void> {
  const path = join(vectorFolder(data), name);
  await writeSyncedFile(data.fileSystem, `${path}.tmp`, chunks);
  await data.fileSystem.rename(`${path}.tmp`, path);
}

export function encodeRows(rows: readonly VectorRow[]): Uint8Array[] {
  return [
    withChecksum(Buffer.concat(rows.map(({ vector }) => bytesOf(signBits(vector))))),
    withChecksum(Buffer.from(rows.map(({ hash }) => hash).join(''), 'latin1')),
    ...rows.map(({ vector }) => withChecksum(bytesOf(vector))),
  ];
}

/** An open file whose parts are each followed by their checksum. */
export class CheckedFile {
  readonly size: number;
  private readonly path: string;
  private readonly file: ReadableFile;

  constructor(data: DataFolder, name: string) {
    this.path = join(vectorFolder(data), name);
    try {
      this.file = data.fileSystem.openForReading(this.path);
    } catch (error) {
      throw errorCode(error) === 'ENOENT' ? new DamagedDataError(`${this.path} is missing. ${REMEDY}`) : error;
    }
    this.size = this.file.size();
  }

  /** The bytes begin a buffer of their own, so they can be viewed as any kind of number. */
  read(offset: number, length = this.size - offset - CHECKSUM_BYTES): Buffer {
    const isInside = Number.isInteger(length) && length >= 0;
    const bytes = isInside ? readBytes(this.file, offset, length + CHECKSUM_BYTES) : Buffer.alloc(0);
    if (
      !isInside ||
      bytes.length !== length + CHECKSUM_BYTES ||
      crc32(bytes.subarray(0, length)) !== bytes.readUInt32LE(length)
    )
      throw new DamagedDataError(`${this.path} is damaged at byte ${offset}. ${REMEDY}`);
    return bytes.subarray(0, length);
  }

  close(): void {
    this.file.close();
  }
}

/** Reads a `.vectors` file. */
export class RowFile extends CheckedFile {
  readonly rows: number;
  private readonly hashesAt: number;
  private readonly vectorsAt: number;

  constructor(
    data: DataFolder,
    readonly name: string,
    private readonly dimensions: number,
  ) {
    super(data, name);
    const rowBytes = dimensions / 8 + PASSAGE_HASH_BYTES + dimensions + CHECKSUM_BYTES;
    this.rows = Math.max(0, Math.round((this.size - 2 * CHECKSUM_BYTES) / rowBytes));
    this.hashesAt = (this.rows * dimensions) / 8 + CHECKSUM_BYTES;
    this.vectorsAt = this.hashesAt + this.rows * PASSAGE_HASH_BYTES + CHECKSUM_BYTES;
  }

  readSignBits(): Uint8Array {
    return this.read(0, this.hashesAt - CHECKSUM_BYTES);
  }

  readHashes(): string[] {
    const bytes = this.read(this.hashesAt, this.rows * PASSAGE_HASH_BYTES);
    return Array.from({ length: this.rows }, (_, row) =>
      bytes.toString('latin1', row * PASSAGE_HASH_BYTES, (row + 1) * PASSAGE_HASH_BYTES),
    );
  }

  readVector(row: number): Int8Array {
    const { buffer, byteOffset, length } = this.read(
      this.vectorsAt + row * (this.dimensions + CHECKSUM_BYTES),
      this.dimensions,
    );
    return new Int8Array(buffer, byteOffset, length);
  }
}
