import { IntList } from '../../../common/index.js';
import { lowestBit } from './bitmaps.js';
import { ByteReader, ByteWriter, varintLength } from '../../support/bytes.js';
import { BODY, FIELD_COUNT, POSITION_BITS, POSITION_MASK } from './fields.js';
import {
  bitmapWords,
  BLOCK_DOCS,
  CODE_VALUE,
  countBytesOf,
  HAS_FIELDS,
  isDense,
  SHARES_PLACES,
  skipPositions,
} from './postingLayout.js';

const MAX_VARINT_BYTES = 5;

/** Gathers the parts of one term after another, as postingLayout.ts describes them. */
export class PostingWriter {
  readonly docs = new IntList();
  readonly codes = new ByteWriter();
  readonly counts = new ByteWriter();
  readonly positions = new ByteWriter();
  private readonly fieldCounts = new Int32Array(FIELD_COUNT);
  private readonly reader = new ByteReader();

  constructor(private readonly fileDocs: number) {}

  /** Adds a document from the first `count` of `places`, which rise. */
  add(doc: number, places: Int32Array, count: number, sharesPlaces: boolean): void {
    this.docs.push(doc);
    const isPlain = count <= CODE_VALUE && places[0] >> POSITION_BITS === BODY;
    this.codes.byte(
      (isPlain ? count : HAS_FIELDS | this.addCounts(places, count)) | (sharesPlaces ? SHARES_PLACES : 0),
    );
    if (sharesPlaces) return;
    const { positions } = this;
    if (count === 1) return positions.varint((places[0] & POSITION_MASK) * 2);
    // Their length mostly fits in one byte, which is kept free for it.
    positions.reserve((count + 2) * MAX_VARINT_BYTES);
    const { buffer, length: start } = positions;
    let end = start + 1;
    for (let at = 0, previous = 0; at < count; previous = places[at++]) {
      // Each field counts its positions from 0.
      let rest = (places[at] ^ previous) > POSITION_MASK ? places[at] & POSITION_MASK : places[at] - previous;
      for (; rest > 0x7f; rest >>= 7) buffer[end++] = rest | 0x80;
      buffer[end++] = rest;
    }
    const bytes = end - start - 1;
    const headBytes = varintLength(bytes * 2 + 1);
    if (headBytes > 1) buffer.copyWithin(start + headBytes, start + 1, end);
    positions.varint(bytes * 2 + 1);
    positions.length += bytes;
  }

  /** Writes the term, and gives the length of its postings. The writer is then ready for another. */
  flush(target: ByteWriter): number {
    const { docs, codes, counts, positions } = this;
    const start = target.length;
    if (isDense(docs.length, this.fileDocs)) this.writeBitmap(target);
    else
      for (let at = 0, previous = 0; at < docs.length; previous = docs.values[at++])
        target.varint(docs.values[at] - previous);
    target.append(codes);
    target.append(counts);
    if (docs.length > BLOCK_DOCS) this.writeSkips(target);
    const postingBytes = target.length - start;
    target.append(positions);
    docs.length = codes.length = counts.length = positions.length = 0;
    return postingBytes;
  }

  /** Gives their length. */
  private addCounts(places: Int32Array, count: number): number {
    const { counts, fieldCounts } = this;
    const start = counts.length;
    let mask = 0;
    for (let at = 0; at < count; at++) {
      const field = places[at] >> POSITION_BITS;
      fieldCounts[field] = mask & (1 << field) ? fieldCounts[field] + 1 : 1;
      mask |= 1 << field;
    }
    counts.varint(mask);
    for (let rest = mask; rest !== 0; rest &= rest - 1) counts.varint(fieldCounts[lowestBit(rest)]);
    return counts.length - start;
  }

  private writeBitmap(target: ByteWriter): void {
    const { values, length } = this.docs;
    const bytes = bitmapWords(this.fileDocs) * 4;
    target.reserve(bytes);
    const { buffer, length: start } = target;
    buffer.fill(0, start, (target.length += bytes));
    for (let at = 0; at < length; at++) buffer[start + (values[at] >> 3)] |= 1 << (values[at] & 7);
  }

  private writeSkips(target: ByteWriter): void {
    const { reader } = this;
    const { buffer: codes, length } = this.codes;
    reader.bytes = this.positions.buffer;
    reader.at = 0;
    for (let at = 0, countBytes = 0; at + BLOCK_DOCS < length;) {
      for (const end = at + BLOCK_DOCS; at < end; at++) {
        countBytes += countBytesOf(codes[at]);
        skipPositions(reader, codes[at]);
      }
      target.fixed(countBytes);
      target.fixed(reader.at);
    }
  }
}
