import { readBytes, type ReadableFile } from '../../platform/files/FileSystem.js';
import { BLOCK_MARK, decodeBlock, FILE_SIGNATURE, type Frame, FRAME_BYTES, readFrame } from './blockCodec.js';
import type { LogRecord } from '../records.js';

export interface PlacedFrame extends Frame {
  offset: number;
}

/** Walks the first `length` bytes of one log file, stepping over damage. */
export class LogFileScanner {
  constructor(
    private readonly file: ReadableFile,
    private readonly length: number,
    private readonly onDamage: (offset: number) => void = () => {},
  ) {}

  *frames(start = 0): Generator<PlacedFrame> {
    if (start === 0 && !readBytes(this.file, 0, FILE_SIGNATURE.length).equals(FILE_SIGNATURE)) this.onDamage(0);
    for (let offset = Math.max(start, FILE_SIGNATURE.length); offset < this.length;) {
      const frame = this.frameAt(offset);
      if (frame) {
        yield frame;
        offset += frame.totalBytes;
      } else {
        this.onDamage(offset);
        offset = this.nextIntactOffset(offset + 1);
      }
    }
  }

  /** None if the block is damaged. */
  records({ offset, totalBytes }: PlacedFrame): LogRecord[] {
    const bytes = readBytes(this.file, offset, totalBytes);
    const records = bytes.length === totalBytes ? decodeBlock(bytes) : undefined;
    if (!records) this.onDamage(offset);
    return records ?? [];
  }

  private frameAt(offset: number): PlacedFrame | undefined {
    const frame = readFrame(readBytes(this.file, offset, FRAME_BYTES));
    return frame && offset + frame.totalBytes <= this.length ? { ...frame, offset } : undefined;
  }

  private nextIntactOffset(start: number): number {
    const rest = readBytes(this.file, start, this.length - start);
    for (let at = rest.indexOf(BLOCK_MARK); at >= 0; at = rest.indexOf(BLOCK_MARK, at + 1)) {
      if (this.frameAt(start + at)) return start + at;
    }
    return this.length;
  }
}
