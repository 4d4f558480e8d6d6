import { NO_BYTES } from '../../support/bytes.js';

export const SCAN_BYTES = 1 << 18;

export interface ByteSource {
  /** The result must not be changed. */
  read(offset: number, length: number): Uint8Array;
}

/** Reads forwards through an index file in large steps, past the cache. */
export class FileScanner implements ByteSource {
  window = NO_BYTES;
  private start = 0;

  constructor(
    private readonly file: { readUncached: ByteSource['read'] },
    private readonly length: number,
  ) {}

  /** Brings a range of the file into `window`, and gives where it starts there. */
  locate(offset: number, length: number): number {
    if (offset < this.start || offset + length > this.start + this.window.length) {
      this.window = this.file.readUncached(offset, Math.max(length, Math.min(SCAN_BYTES, this.length - offset)));
      this.start = offset;
    }
    return offset - this.start;
  }

  read(offset: number, length: number): Uint8Array {
    const start = this.locate(offset, length);
    return this.window.subarray(start, start + length);
  }
}
