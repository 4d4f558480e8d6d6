/*
 * A log file is FILE_SIGNATURE, then records. Numbers are little-endian.
 *
 *   0  2  RECORD_MARK, by which a reader finds its footing after damage
 *   2  4  CRC-32 of the rest of this frame and the head
 *   6  6  sequence number
 *  12  4  length of the head
 *  16  4  length of the body: the parsed page, then the raw page
 *  20  4  length of the parsed page
 *  24  4  CRC-32 of the body
 *  28     the head (the entry as JSON, without its body), then the body
 */
import { crc32 } from 'node:zlib';
import type { LogEntry, LogRecord, PageEntry } from './records.js';

export const LOG_VERSION = 1;
export const FILE_SIGNATURE = Buffer.from(`DOWSERLOG${LOG_VERSION}\n`);
export const RECORD_MARK = Buffer.from([0xd0, 0x5e]);
export const FRAME_BYTES = 28;
const MAX_HEAD_BYTES = 1 << 20;

export interface Frame {
  sequence: number;
  /** Of frame and head together. */
  frontBytes: number;
  totalBytes: number;
}

export function encodeRecord(entry: LogEntry, sequence: number): Uint8Array[] {
  const body = entry.kind === 'page' ? [entry.parsed, entry.raw] : [];
  const head = JSON.stringify(
    entry.kind === 'page' ? { kind: entry.kind, key: entry.key, header: entry.header } : entry,
  );
  const front = Buffer.allocUnsafe(FRAME_BYTES + Buffer.byteLength(head));
  front.set(RECORD_MARK);
  front.writeUIntLE(sequence, 6, 6);
  front.writeUInt32LE(front.write(head, FRAME_BYTES), 12);
  front.writeUInt32LE(
    body.reduce((sum, part) => sum + part.length, 0),
    16,
  );
  front.writeUInt32LE(body[0]?.length ?? 0, 20);
  front.writeUInt32LE(
    body.reduce((checksum, part) => crc32(part, checksum), 0),
    24,
  );
  front.writeUInt32LE(crc32(front.subarray(6)), 2);
  return [front, ...body];
}

/** What the first FRAME_BYTES of a record claim. Only `hasIntactFront` shows whether that is true. */
export function readFrame(bytes: Buffer): Frame | undefined {
  if (bytes.length < FRAME_BYTES || bytes[0] !== RECORD_MARK[0] || bytes[1] !== RECORD_MARK[1]) return undefined;
  const headBytes = bytes.readUInt32LE(12);
  if (headBytes > MAX_HEAD_BYTES) return undefined;
  const frontBytes = FRAME_BYTES + headBytes;
  return { sequence: bytes.readUIntLE(6, 6), frontBytes, totalBytes: frontBytes + bytes.readUInt32LE(16) };
}

export function hasIntactFront(bytes: Buffer, frame: Frame): boolean {
  return bytes.readUInt32LE(2) === crc32(bytes.subarray(6, frame.frontBytes));
}

/** Decodes a record with an intact front, or gives undefined if its body is damaged. */
export function decodeRecord(bytes: Buffer, frame: Frame): LogRecord | undefined {
  const body = bytes.subarray(frame.frontBytes, frame.totalBytes);
  if (body.length > 0 && bytes.readUInt32LE(24) !== crc32(body)) return undefined;
  const record = JSON.parse(bytes.toString('utf8', FRAME_BYTES, frame.frontBytes)) as LogRecord;
  record.sequence = frame.sequence;
  if (record.kind === 'page') attachBody(record, body, bytes.readUInt32LE(20));
  return record;
}

function attachBody(page: PageEntry, body: Buffer, parsedBytes: number): void {
  page.parsed = body.subarray(0, parsedBytes);
  page.raw = body.subarray(parsedBytes);
}
