import { encodeBlock } from './blockCodec.js';
import type { LogEntry, NumberedEntry } from '../records.js';

/** Before packing. Reading one page unpacks at most this much, or that page alone. */
const BLOCK_BYTES = 2 << 20;
/** Roughly what a record takes beside its page and its key. */
const HEAD_BYTES = 150;
/** A block with fewer pages and bytes than these would be much smaller as part of a full one. */
const LOOSE = { pages: 8, bytes: BLOCK_BYTES / 8 };

export interface Block {
  bytes: Buffer;
  isLoose: boolean;
}

/** Gathers records into blocks, and packs each in the background as soon as it is full. */
export class BlockPacker {
  private entries: NumberedEntry[] = [];
  private bytes = 0;
  private blocks: Promise<Block>[] = [];

  add(entry: LogEntry, sequence: number): void {
    const bytes = weightOf(entry, entry.kind === 'page' ? entry.parsed.length + entry.raw.length : 0);
    if (this.bytes + bytes > BLOCK_BYTES) this.endBlock(false);
    this.entries.push({ entry, sequence });
    this.bytes += bytes;
    if (this.bytes >= BLOCK_BYTES) this.endBlock(false);
  }

  takeFull(): Promise<Block[]> {
    return Promise.all(this.blocks.splice(0));
  }

  takeAll(): Promise<Block[]> {
    const pages = this.entries.filter(({ entry }) => entry.kind === 'page').length;
    this.endBlock(pages < LOOSE.pages && this.bytes < LOOSE.bytes);
    return this.takeFull();
  }

  private endBlock(isLoose: boolean): void {
    if (this.entries.length === 0) return;
    const block = encodeBlock(this.entries).then((bytes) => ({ bytes, isLoose }));
    // A failure surfaces when the block is taken.
    block.catch(() => undefined);
    this.blocks.push(block);
    this.entries = [];
    this.bytes = 0;
  }
}

/** The bytes of a record before packing. */
export function weightOf({ key }: LogEntry, pageBytes: number): number {
  return HEAD_BYTES + key.length + pageBytes;
}
