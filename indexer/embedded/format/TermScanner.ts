import { IntList, textOfUnits } from '../../../common/index.js';
import { ByteReader, fixedAt } from '../../support/bytes.js';
import type { ByteSource, IndexFile } from './IndexFile.js';
import { TERMS_PER_GROUP } from './TermWriter.js';

const NEAR_TERMS = 8;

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
  /** The code units of the current term. */
  readonly units = new IntList();
  private readonly blocks: Float64Array;
  private readonly firstTerms: Uint16Array;
  private readonly firstTermEnds: Uint32Array;
  private readonly reader = new ByteReader();
  private block = -1;
  /** Where the block's terms end, and its table of groups starts. */
  private termsEnd = 0;
  private leftInGroup = 0;

  constructor(
    file: IndexFile,
    private readonly source: ByteSource = file,
  ) {
    this.blocks = file.column('termBlocks', Float64Array);
    this.firstTerms = file.column('firstTerms', Uint16Array);
    this.firstTermEnds = file.column('firstTermEnds', Uint32Array);
  }

  term(): string {
    return textOfUnits(this.units.values, 0, this.units.length);
  }

  /** False after the last term. */
  next(): boolean {
    const { reader, units } = this;
    if (reader.at >= this.termsEnd) {
      if (this.block + 1 >= this.firstTermEnds.length) return false;
      this.enterBlock(this.block + 1);
    }
    if (this.leftInGroup-- === 0) {
      this.offset = reader.wide();
      this.leftInGroup = TERMS_PER_GROUP - 1;
    } else {
      this.offset += this.postingBytes + this.positionBytes;
    }
    const shared = reader.varint();
    units.reserve((units.length = shared + reader.varint()));
    for (let at = shared; at < units.length; at++) units.values[at] = reader.varint();
    this.docCount = reader.varint();
    this.postingBytes = reader.varint();
    this.positionBytes = reader.varint();
    return true;
  }

  /** Moves to the first term that is not less than `term`. False if there is none. */
  seek(term: string): boolean {
    if (this.firstTermEnds.length === 0) return false;
    const block = this.blockFor(term);
    // Walks through the dictionary mostly leap only a few terms ahead.
    if (block === this.block && this.compareTo(term) < 0) {
      for (let step = 0; step < NEAR_TERMS && this.next(); step++) if (this.compareTo(term) >= 0) return true;
    }
    if (block !== this.block) this.enterBlock(block);
    let low = 0;
    for (let high = this.reader.bytes[this.reader.bytes.length - 1] - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      this.enterGroup(middle);
      this.next();
      if (this.compareTo(term) <= 0) low = middle;
      else high = middle - 1;
    }
    this.enterGroup(low);
    while (this.next()) if (this.compareTo(term) >= 0) return true;
    return false;
  }

  find(term: string): TermEntry | undefined {
    if (!this.seek(term) || this.compareTo(term) !== 0) return undefined;
    const { docCount, offset, postingBytes, positionBytes } = this;
    return { docCount, offset, postingBytes, positionBytes };
  }

  private compareTo(term: string): number {
    return compare(this.units.values, 0, this.units.length, term);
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
    const bytes = (this.reader.bytes = this.source.read(this.blocks[block * 2], this.blocks[block * 2 + 1]));
    this.block = block;
    this.termsEnd = bytes.length - 1 - bytes[bytes.length - 1] * 4;
    this.enterGroup(0);
  }

  private enterGroup(group: number): void {
    this.reader.at = fixedAt(this.reader.bytes, this.termsEnd + group * 4);
    this.leftInGroup = 0;
  }
}

function compare(units: Int32Array | Uint16Array, start: number, end: number, term: string): number {
  const shorter = Math.min(end - start, term.length);
  for (let i = 0; i < shorter; i++) {
    const difference = units[start + i] - term.charCodeAt(i);
    if (difference !== 0) return difference;
  }
  return end - start - term.length;
}
