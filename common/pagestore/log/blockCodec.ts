/*
 * A log file is FILE_SIGNATURE, then blocks of records. Pages that are packed together share their markup and menus,
 * which halves their size. Numbers are little-endian.
 *
 *   0  2  BLOCK_MARK, by which a reader finds its footing after damage
 *   2  4  CRC-32 of the rest of this frame
 *   6  6  sequence number of the last record
 *  12  4  length of the heads
 *  16  4  length of the parsed pages
 *  20  4  length of the raw pages
 *  24  4  CRC-32 of those three
 *  28     the three, each packed by itself, so that a reader unpacks only what it uses
 *
 * The heads are a JSON list of the records. That of a page has its ranges in the other two.
 */
import { crc32 } from 'node:zlib';
import { packInBackground, unpack } from '../../document/packing.js';
import type { PageHeader } from '../../document/Page.js';
import { StagingBuffers } from '../../platform/threads/StagingBuffers.js';
import { compareText } from '../../platform/urls/normalise.js';
import type { LogRecord, NumberedEntry, PageRecord } from '../records.js';

export const LOG_VERSION = 1;
export const FILE_SIGNATURE = Buffer.from(`DOWSERLOG${LOG_VERSION}\n`);
export const BLOCK_MARK = Buffer.from([0xd0, 0x5e]);
export const FRAME_BYTES = 28;

export interface Frame {
  lastSequence: number;
  totalBytes: number;
}

type Range = [start: number, end: number];
type PageHead = Pick<PageRecord, 'kind' | 'key' | 'header' | 'sequence'> & { parsed: Range; raw: Range };
type Head = PageHead | Exclude<LogRecord, PageRecord>;

const staging = new StagingBuffers();

export async function encodeBlock(entries: readonly NumberedEntry[]): Promise<Buffer> {
  const heads: Head[] = [];
  const pages: { head: PageHead; parsed: Uint8Array; raw: Uint8Array }[] = [];
  for (const { entry, sequence } of entries) {
    if (entry.kind !== 'page') {
      heads.push(Object.assign({ sequence }, entry));
      continue;
    }
    const { kind, key, header, parsed, raw } = entry;
    const head: PageHead = { kind, key, header, sequence, parsed: [0, 0], raw: [0, 0] };
    heads.push(head);
    pages.push({ head, parsed, raw });
  }
  // Neighbours in a site are the most alike.
  pages.sort((a, b) => compareText(a.head.key, b.head.key));
  const bodies = (['parsed', 'raw'] as const).map((part) => {
    let end = 0;
    for (const page of pages) page.head[part] = [end, (end += page[part].length)];
    return staging.lend(
      pages.map((page) => page[part]),
      packInBackground,
    );
  });
  const sections = await Promise.all([packInBackground(Buffer.from(JSON.stringify(heads))), ...bodies]);
  const block = Buffer.concat([Buffer.alloc(FRAME_BYTES), ...sections]);
  block.set(BLOCK_MARK);
  block.writeUIntLE(entries[entries.length - 1].sequence, 6, 6);
  sections.forEach(({ length }, number) => block.writeUInt32LE(length, 12 + number * 4));
  block.writeUInt32LE(crc32(block.subarray(FRAME_BYTES)), 24);
  block.writeUInt32LE(crc32(block.subarray(6, FRAME_BYTES)), 2);
  return block;
}

/** Undefined unless these are the intact first FRAME_BYTES of a block. */
export function readFrame(bytes: Buffer): Frame | undefined {
  if (bytes.length < FRAME_BYTES || bytes[0] !== BLOCK_MARK[0] || bytes[1] !== BLOCK_MARK[1]) return undefined;
  if (bytes.readUInt32LE(2) !== crc32(bytes.subarray(6, FRAME_BYTES))) return undefined;
  const totalBytes = FRAME_BYTES + bytes.readUInt32LE(12) + bytes.readUInt32LE(16) + bytes.readUInt32LE(20);
  return { lastSequence: bytes.readUIntLE(6, 6), totalBytes };
}

/** The records of a block with an intact frame, or undefined if the rest of it is damaged. */
export function decodeBlock(block: Buffer): LogRecord[] | undefined {
  if (block.readUInt32LE(24) !== crc32(block.subarray(FRAME_BYTES))) return undefined;
  const parsedStart = FRAME_BYTES + block.readUInt32LE(12);
  const rawStart = parsedStart + block.readUInt32LE(16);
  const heads = JSON.parse(unpack(block.subarray(FRAME_BYTES, parsedStart)).toString()) as Head[];
  const parsed = new Section(block.subarray(parsedStart, rawStart));
  const raw = new Section(block.subarray(rawStart));
  return heads.map((head) => (head.kind === 'page' ? new BlockPage(head, parsed, raw) : head));
}

/** It is unpacked when the first of its pages is asked for. */
class Section {
  length = 0;
  private bytes?: Buffer;

  constructor(private readonly packed: Buffer) {}

  slice([start, end]: Range): Buffer {
    return (this.bytes ??= unpack(this.packed, this.length)).subarray(start, end);
  }
}

class BlockPage implements PageRecord {
  readonly kind = 'page';
  readonly key: string;
  readonly header: PageHeader;
  readonly sequence: number;
  readonly parsedLength: number;
  readonly rawLength: number;

  constructor(
    private readonly head: PageHead,
    private readonly parsedPages: Section,
    private readonly rawPages: Section,
  ) {
    this.key = head.key;
    this.header = head.header;
    this.sequence = head.sequence;
    parsedPages.length += this.parsedLength = head.parsed[1] - head.parsed[0];
    rawPages.length += this.rawLength = head.raw[1] - head.raw[0];
  }

  get parsed(): Uint8Array {
    return this.parsedPages.slice(this.head.parsed);
  }

  get raw(): Uint8Array {
    return this.rawPages.slice(this.head.raw);
  }
}
