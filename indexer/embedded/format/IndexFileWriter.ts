/*
 * Every file of the index but the manifest has this frame. Numbers are little-endian.
 *
 *   body        whatever the file holds
 *   checksums   a CRC-32 for each PAGE_BYTES of the body, so that a read verifies just what it touches
 *   directory   JSON: the offset and length of each named section of the body
 *   footer      length of the body (8), length of the directory (4), INDEX_VERSION (4),
 *               CRC-32 of all between the body and here (4), SIGNATURE (4)
 */
import { crc32 } from 'node:zlib';
import { bytesOf, ByteWriter, encodeJson } from '../../support/bytes.js';

export const INDEX_VERSION = 2;
/** An older index is searched as it is until the next index run has replaced it. */
export const OLDEST_INDEX_VERSION = 1;
export const PAGE_BYTES = 8192;
export const FOOTER_BYTES = 24;
export const SIGNATURE = 0x58495744;

export type Range = [offset: number, length: number];

/** Makes the bytes of an index file. It opens no file, so that it can run in a worker. */
export class IndexFileWriter {
  /** Write to the end of the body here. */
  readonly body: ByteWriter;
  private readonly sections: Record<string, Range> = {};
  private readonly checksums: number[] = [];
  private taken = 0;

  constructor(expectedBytes = 1 << 12) {
    this.body = new ByteWriter(expectedBytes);
  }

  get offset(): number {
    return this.taken + this.body.length;
  }

  section(name: string, content: ArrayBufferView): void {
    this.sections[name] = [this.offset, content.byteLength];
    this.body.bytes(bytesOf(content));
  }

  /** In as few bytes each as the highest needs. */
  numberSection(name: string, values: ArrayLike<number>, highest: number): void {
    const type = highest < 2 ** 8 ? Uint8Array : highest < 2 ** 16 ? Uint16Array : Uint32Array;
    this.section(name, new type(values));
  }

  jsonSection(name: string, value: unknown): void {
    this.section(name, encodeJson(value));
  }

  /**
   * Hands over what was written since the last call, so that a large file can go to disk bit by bit. The body goes on
   * in `spare`, which may be the buffer of an earlier call.
   */
  take(spare: ArrayBufferLike = new ArrayBuffer(0)): Uint8Array {
    const bytes = this.addChecksums();
    this.body.buffer = new Uint8Array(spare);
    this.body.length = 0;
    return bytes;
  }

  /** The rest of the file. */
  finish(): Uint8Array[] {
    this.addChecksums();
    const directory = encodeJson(this.sections);
    const tail = Buffer.concat([bytesOf(Uint32Array.from(this.checksums)), directory, Buffer.alloc(FOOTER_BYTES)]);
    const footer = tail.length - FOOTER_BYTES;
    tail.writeDoubleLE(this.taken, footer);
    tail.writeUInt32LE(directory.length, footer + 8);
    tail.writeUInt32LE(INDEX_VERSION, footer + 12);
    tail.writeUInt32LE(crc32(tail.subarray(0, footer + 16)), footer + 16);
    tail.writeUInt32LE(SIGNATURE, footer + 20);
    this.body.bytes(tail);
    return [this.body.buffer.subarray(0, this.body.length)];
  }

  private addChecksums(): Uint8Array {
    const bytes = this.body.buffer.subarray(0, this.body.length);
    for (let at = 0; at < bytes.length;) {
      const page = Math.floor((this.taken + at) / PAGE_BYTES);
      const end = (page + 1) * PAGE_BYTES - this.taken;
      this.checksums[page] = crc32(bytes.subarray(at, end), this.checksums[page] ?? 0);
      at = end;
    }
    this.taken += bytes.length;
    return bytes;
  }
}

/** A whole file that holds one section. */
export function singleSectionFile(name: string, content: ArrayBufferView): Uint8Array[] {
  const writer = new IndexFileWriter();
  writer.section(name, content);
  return writer.finish();
}
