import { readBytes, type ReadableFile } from '../storage/FileSystem.js';
import {
  decodeRecord,
  FILE_SIGNATURE,
  type Frame,
  FRAME_BYTES,
  hasIntactFront,
  readFrame,
  RECORD_MARK,
} from './recordCodec.js';
import type { LogRecord } from './records.js';

export interface PlacedFrame extends Frame {
  offset: number;
}

/** Walks the first `length` bytes of one log file, stepping over damage. */
export class LogFileScanner {
  private window: Buffer = Buffer.alloc(0);
  private windowStart = 0;

  constructor(
    private readonly file: ReadableFile,
    private readonly length: number,
    private readonly readAhead: number,
    private readonly onDamage: (offset: number) => void = () => {},
  ) {}

  *frames(start = 0): Generator<PlacedFrame> {
    if (start === 0 && !this.bytesAt(0, FILE_SIGNATURE.length).equals(FILE_SIGNATURE)) this.onDamage(0);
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

  frameAt(offset: number): PlacedFrame | undefined {
    const frame = readFrame(this.bytesAt(offset, FRAME_BYTES));
    if (!frame || offset + frame.totalBytes > this.length) return undefined;
    return hasIntactFront(this.bytesAt(offset, frame.frontBytes), frame) ? { ...frame, offset } : undefined;
  }

  record(frame: PlacedFrame): LogRecord | undefined {
    const bytes = this.bytesAt(frame.offset, frame.totalBytes);
    const record = bytes.length === frame.totalBytes ? decodeRecord(bytes, frame) : undefined;
    if (!record) this.onDamage(frame.offset);
    return record;
  }

  private nextIntactOffset(start: number): number {
    const rest = readBytes(this.file, start, this.length - start);
    for (let at = rest.indexOf(RECORD_MARK); at >= 0; at = rest.indexOf(RECORD_MARK, at + 1)) {
      if (this.frameAt(start + at)) return start + at;
    }
    return this.length;
  }

  /** Each window is a new buffer, so the records cut from an earlier one stay valid. */
  private bytesAt(offset: number, count: number): Buffer {
    if (offset < this.windowStart || offset + count > this.windowStart + this.window.length) {
      const wanted = Math.min(Math.max(count, this.readAhead), this.length - offset);
      this.window = readBytes(this.file, offset, wanted);
      this.windowStart = offset;
    }
    return this.window.subarray(offset - this.windowStart, offset - this.windowStart + count);
  }
}
