import { ByteReader, NO_BYTES } from './bytes.js';
import type { ByteSource, IndexFile } from './IndexFile.js';

export interface TermEntry {
  /** Deleted documents included. */
  docCount: number;
  offset: number;
  postingBytes: number;
  positionBytes: number;
}

/** Walks the dictionary of one file in order. Its entry fields describe the current term. */
export class TermScanner implements TermEntry {
  docCount = 0;
  offset = 0;
  postingBytes = 0;
  positionBytes = 0;
  private readonly blocks: Float64Array;
  private readonly firstTerms: Uint16Array;
  private readonly firstTermEnds: Uint32Array;
  private readonly reader = new ByteReader();
  private readonly units: number[] = [];
  private length = 0;
  private block = -1;

  constructor(
    file: IndexFile,
    private readonly source: ByteSource = file,
  ) {
    this.blocks = file.column('termBlocks', Float64Array);
    this.firstTerms = file.column('firstTerms', Uint16Array);
    this.firstTermEnds = file.column('firstTermEnds', Uint32Array);
  }

  term(): string {
    this.units.length = this.length;
    return String.fromCharCode.apply(null, this.units);
  }

  /** False after the last term. */
  next(): boolean {
    const { reader, units } = this;
    if (!reader.hasMore) {
      if (this.block + 1 >= this.firstTermEnds.length) return false;
      this.enterBlock(this.block + 1);
    }
    let length = reader.varint();
    for (let count = reader.varint(); count > 0; count--) units[length++] = reader.varint();
    this.length = length;
    this.offset += this.postingBytes + this.positionBytes;
    this.docCount = reader.varint();
    this.postingBytes = reader.varint();
    this.positionBytes = reader.varint();
    return true;
  }

  /** Moves to the first term that is not less than `term`. False if there is none. */
  seek(term: string): boolean {
    const block = this.blockFor(term);
    // Going on within a block is cheaper than decoding it again.
    if (block !== this.block || compare(this.units, 0, this.length, term) >= 0) {
      this.block = block - 1;
      this.reader.bytes = NO_BYTES;
    }
    while (this.next()) {
      if (compare(this.units, 0, this.length, term) >= 0) return true;
    }
    return false;
  }

  find(term: string): TermEntry | undefined {
    if (!this.seek(term) || compare(this.units, 0, this.length, term) !== 0) return undefined;
    const { docCount, offset, postingBytes, positionBytes } = this;
    return { docCount, offset, postingBytes, positionBytes };
  }

  private blockFor(term: string): number {
    const ends = this.firstTermEnds;
    let low = 0;
    for (let high = ends.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (compare(this.firstTerms, ends[middle - 1], ends[middle], term) <= 0) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private enterBlock(block: number): void {
    this.block = block;
    this.reader.bytes = this.source.read(this.blocks[block * 2], this.blocks[block * 2 + 1]);
    this.reader.at = 0;
    this.offset = this.reader.wide();
    this.postingBytes = this.positionBytes = 0;
  }
}

function compare(units: ArrayLike<number>, start: number, end: number, term: string): number {
  const shorter = Math.min(end - start, term.length);
  for (let i = 0; i < shorter; i++) {
    const difference = units[start + i] - term.charCodeAt(i);
    if (difference !== 0) return difference;
  }
  return end - start - term.length;
}
