/*
 * The postings of one term, all in varints, then apart from them its positions.
 *
 *   postings    skip table, then blocks of up to BLOCK_DOCS documents
 *   skip table  for each block: its last document less the one before, its length, the length of its positions
 *   block       bounds, each document less the one before, each document's counts
 *   bounds      their length, a mask of fields, and for each field the most counts and the least length per count
 *   counts      twice the count in the body, plus one if a mask of other fields follows, with a count for each
 *   positions   for each document, twice its only position; or twice the length of several plus one, and then
 *               field by field each position less the one before
 *
 * A term in fewer than LEAST_SKIPPED_DOCS documents has neither skip table nor bounds. Bounds are raw facts,
 * not scores, so they hold for any weights and any mix of segments.
 */
import { ByteWriter, varintLength } from './bytes.js';
import { BODY, FIELD_COUNT, LENGTH_OF_CODE, POSITION_BITS, POSITION_MASK } from './fields.js';

export const BLOCK_DOCS = 128;
export const LEAST_SKIPPED_DOCS = 32;

export class PostingWriter {
  docCount = 0;
  /** The positions of the term so far. */
  readonly positions = new ByteWriter();
  private readonly skips = new ByteWriter();
  private readonly blocks = new ByteWriter();
  private readonly bounds = new ByteWriter();
  private readonly docs = new ByteWriter();
  private readonly counts = new ByteWriter();
  private readonly mostCounts = new Int32Array(FIELD_COUNT);
  private readonly leastRatios = new Int32Array(FIELD_COUNT);
  private readonly scratchCounts = new Int32Array(FIELD_COUNT);
  private blockMask = 0;
  private lastDoc = 0;
  private blockBase = 0;
  private blockPositions = 0;

  /** `lengths` holds FIELD_COUNT length codes for each document. */
  constructor(private readonly lengths: Uint8Array) {}

  /** Adds a document from the places of the term in it, which are `places[start..end)` in rising order. */
  addPlaces(doc: number, places: Int32Array, start: number, end: number): void {
    const counts = this.scratchCounts;
    let mask = 0;
    let bytes = 0;
    for (let i = start, previous = 0; i < end; previous = places[i++]) {
      const field = places[i] >> POSITION_BITS;
      const isFirst = (mask & (1 << field)) === 0;
      counts[field] = isFirst ? 1 : counts[field] + 1;
      mask |= 1 << field;
      bytes += varintLength(isFirst ? places[i] & POSITION_MASK : places[i] - previous);
    }
    this.addCounts(doc, mask, counts);
    if (end - start === 1) return this.positions.varint((places[start] & POSITION_MASK) * 2);
    this.positions.varint(bytes * 2 + 1);
    for (let i = start, previous = -1; i < end; previous = places[i++]) {
      const sameField = places[i] >> POSITION_BITS === previous >> POSITION_BITS;
      this.positions.varint(sameField ? places[i] - previous : places[i] & POSITION_MASK);
    }
  }

  /** Adds a document, whose positions the caller writes next. Only the counts of the fields in `mask` are read. */
  addCounts(doc: number, mask: number, counts: Int32Array): void {
    if (this.docCount > 0 && this.docCount % BLOCK_DOCS === 0) this.endBlock();
    this.docCount++;
    this.docs.varint(doc - this.lastDoc);
    this.lastDoc = doc;
    const others = mask & ~(1 << BODY);
    this.counts.varint((others === mask ? 0 : counts[BODY] * 2) + (others === 0 ? 0 : 1));
    if (others !== 0) this.counts.varint(others);
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      const bit = rest & -rest;
      const field = 31 - Math.clz32(bit);
      const count = counts[field];
      if (field !== BODY) this.counts.varint(count);
      const ratio = (LENGTH_OF_CODE[this.lengths[doc * FIELD_COUNT + field]] / count) | 0;
      const isFirst = (this.blockMask & bit) === 0;
      if (isFirst || count > this.mostCounts[field]) this.mostCounts[field] = count;
      if (isFirst || ratio < this.leastRatios[field]) this.leastRatios[field] = ratio;
    }
    this.blockMask |= mask;
  }

  /** Writes the term's postings and positions, and gives the length of the postings. The writer is then ready for another. */
  flush(target: ByteWriter): number {
    const start = target.length;
    if (this.docCount >= LEAST_SKIPPED_DOCS) {
      this.endBlock();
      target.append(this.skips);
      target.append(this.blocks);
    } else {
      target.append(this.docs);
      target.append(this.counts);
    }
    const postingBytes = target.length - start;
    target.append(this.positions);
    this.skips.length = this.blocks.length = this.docs.length = this.counts.length = this.positions.length = 0;
    this.docCount = this.lastDoc = this.blockBase = this.blockPositions = this.blockMask = 0;
    return postingBytes;
  }

  private endBlock(): void {
    const { blocks, bounds } = this;
    const start = blocks.length;
    bounds.varint(this.blockMask);
    for (let field = 0; field < FIELD_COUNT; field++) {
      if ((this.blockMask & (1 << field)) === 0) continue;
      bounds.varint(this.mostCounts[field]);
      bounds.varint(this.leastRatios[field]);
    }
    blocks.varint(bounds.length);
    blocks.append(bounds);
    blocks.append(this.docs);
    blocks.append(this.counts);
    this.skips.varint(this.lastDoc - this.blockBase);
    this.skips.varint(blocks.length - start);
    this.skips.varint(this.positions.length - this.blockPositions);
    this.blockBase = this.lastDoc;
    this.blockPositions = this.positions.length;
    bounds.length = this.docs.length = this.counts.length = this.blockMask = 0;
  }
}
