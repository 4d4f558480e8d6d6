import { ByteReader, type ByteWriter } from './bytes.js';
import { BODY, FIELD_COUNT, POSITION_BITS } from './fields.js';
import type { ByteSource } from './IndexFile.js';
import { BLOCK_DOCS, LEAST_SKIPPED_DOCS } from './PostingWriter.js';
import type { TermEntry } from './TermScanner.js';

/** Where a cursor stands after its last document. */
export const NO_MORE_DOCS = 0x3fffffff;

/** Positions are read this much at a time, so that a common word costs a few reads and a bounded buffer. */
const POSITION_WINDOW = 1 << 19;

/** Gives the most that a field can add to a document, from the most counts and the least length per count. */
export interface FieldBound {
  fieldBound(field: number, mostCounts: number, leastRatio: number): number;
}

/** A reusable list of places, in rising order. */
export class Places {
  values = new Int32Array(16);
  length = 0;

  resize(length: number): void {
    if (length > this.values.length) this.values = new Int32Array(length * 2);
    this.length = length;
  }
}

/** Moves forwards through the documents of one term. Counts and positions are decoded only when asked for. */
export class PostingCursor {
  doc = -1;
  /** After `readCounts`: the count in each field whose bit it returned. */
  readonly counts = new Int32Array(FIELD_COUNT);
  private readonly reader = new ByteReader();
  private readonly boundsReader = new ByteReader();
  private readonly positionReader = new ByteReader();
  /** Not a typed array, which at this size takes longer to make than most cursors live. */
  private readonly docs: number[] = [];
  /** Three numbers for each block and one more row: the document before it, its start, the start of its positions. */
  private readonly skips: number[] = [];
  private docCount = 0;
  private blockCount = 0;
  private positionsOffset = 0;
  private block = -1;
  private blockSize = 0;
  private slot = 0;
  private mask = 0;
  private countedSlot = -1;
  private positionSlot = -1;
  private windowStart = 0;
  private windowEnd = 0;

  constructor(
    private readonly source: ByteSource,
    entry?: TermEntry,
  ) {
    if (entry) this.reset(entry);
  }

  /** Turns to another term of the same file. */
  reset({ docCount, offset, postingBytes, positionBytes }: TermEntry): void {
    const { reader, skips } = this;
    this.boundsReader.bytes = reader.bytes = this.source.read(offset, postingBytes);
    reader.at = 0;
    this.docCount = docCount;
    this.blockCount = Math.ceil(docCount / BLOCK_DOCS);
    this.positionsOffset = offset + postingBytes;
    this.doc = this.block = -1;
    this.blockSize = this.slot = this.windowStart = this.windowEnd = 0;
    skips[0] = skips[1] = skips[2] = 0;
    if (docCount < LEAST_SKIPPED_DOCS) {
      skips[3] = NO_MORE_DOCS;
      skips[4] = postingBytes;
      skips[5] = positionBytes;
      return;
    }
    const end = (this.blockCount + 1) * 3;
    for (let i = 3; i < end; i++) skips[i] = skips[i - 3] + reader.varint();
    for (let i = 1; i < end; i += 3) skips[i] += reader.at;
  }

  /** Moves to the first document at or after `target`, and never backwards. */
  seek(target: number): number {
    if (this.doc >= target) return this.doc;
    const { docs, skips } = this;
    while (this.blockSize === 0 || docs[this.blockSize - 1] < target) {
      let block = this.block + 1;
      while (block < this.blockCount && skips[block * 3 + 3] < target) block++;
      if (block >= this.blockCount) return (this.doc = NO_MORE_DOCS);
      this.decodeBlock(block);
    }
    let { slot } = this;
    while (docs[slot] < target) slot++;
    this.slot = slot;
    return (this.doc = docs[slot]);
  }

  /** Fills `counts` for the current document, and gives the mask of its fields. */
  readCounts(): number {
    const { reader, counts } = this;
    for (; this.countedSlot < this.slot; this.countedSlot++) {
      const head = reader.varint();
      let mask = head & 1 ? reader.varint() : 0;
      for (let rest = mask; rest !== 0; rest &= rest - 1) counts[31 - Math.clz32(rest & -rest)] = reader.varint();
      counts[BODY] = head >> 1;
      if (head > 1) mask |= 1 << BODY;
      this.mask = mask;
    }
    return this.mask;
  }

  readPlaces(places: Places): void {
    const mask = this.readCounts();
    const { counts, positionReader } = this;
    let total = 0;
    for (let rest = mask; rest !== 0; rest &= rest - 1) total += counts[31 - Math.clz32(rest & -rest)];
    places.resize(total);
    const { values } = places;
    const start = this.findPositions();
    const head = positionReader.varint();
    if (total === 1) values[0] = ((31 - Math.clz32(mask)) << POSITION_BITS) + (head >> 1);
    for (let rest = total === 1 ? 0 : mask, at = 0; rest !== 0; rest &= rest - 1) {
      const field = 31 - Math.clz32(rest & -rest);
      let place = field << POSITION_BITS;
      for (let count = counts[field]; count > 0; count--) values[at++] = place += positionReader.varint();
    }
    positionReader.at = start;
  }

  /** Copies the current document's positions without decoding them. */
  copyPositions(target: ByteWriter): void {
    const reader = this.positionReader;
    const start = this.findPositions();
    skipPositions(reader);
    target.bytes(reader.bytes, start, reader.at);
    reader.at = start;
  }

  /** The highest sum of field bounds of a block with documents from the current one up to `end`. */
  boundBefore(end: number, model: FieldBound): number {
    if (this.doc >= end) return 0;
    if (this.docCount < LEAST_SKIPPED_DOCS) return Infinity;
    const { skips, boundsReader: reader } = this;
    let highest = 0;
    for (let block = Math.max(this.block, 0); block < this.blockCount && skips[block * 3] < end; block++) {
      reader.at = skips[block * 3 + 1];
      reader.varint();
      let sum = 0;
      for (let rest = reader.varint(); rest !== 0; rest &= rest - 1) {
        sum += model.fieldBound(31 - Math.clz32(rest & -rest), reader.varint(), reader.varint());
      }
      if (sum > highest) highest = sum;
    }
    return highest;
  }

  private decodeBlock(block: number): void {
    const { reader, docs } = this;
    reader.at = this.skips[block * 3 + 1];
    if (this.docCount >= LEAST_SKIPPED_DOCS) {
      const boundBytes = reader.varint();
      reader.at += boundBytes;
    }
    const size = Math.min(BLOCK_DOCS, this.docCount - block * BLOCK_DOCS);
    for (let i = 0, doc = this.skips[block * 3]; i < size; i++) docs[i] = doc += reader.varint();
    this.block = block;
    this.blockSize = size;
    this.slot = 0;
    this.countedSlot = this.positionSlot = -1;
  }

  /** Puts the position reader at the current document, and gives that offset. */
  private findPositions(): number {
    const { skips, positionReader: reader } = this;
    if (this.positionSlot < 0) {
      const start = skips[this.block * 3 + 2];
      if (skips[this.block * 3 + 5] > this.windowEnd) this.readWindow(start, skips[this.block * 3 + 5]);
      reader.at = start - this.windowStart;
      this.positionSlot = 0;
    }
    for (; this.positionSlot < this.slot; this.positionSlot++) skipPositions(reader);
    return reader.at;
  }

  /** Windows are aligned, so that different searches ask the cache for the same ranges. */
  private readWindow(start: number, end: number): void {
    this.windowStart = start - (start % POSITION_WINDOW);
    this.windowEnd = Math.min(Math.ceil(end / POSITION_WINDOW) * POSITION_WINDOW, this.skips[this.blockCount * 3 + 2]);
    this.positionReader.bytes = this.source.read(
      this.positionsOffset + this.windowStart,
      this.windowEnd - this.windowStart,
    );
  }
}

function skipPositions(reader: ByteReader): void {
  const head = reader.varint();
  if (head & 1) reader.at += head >> 1;
}
