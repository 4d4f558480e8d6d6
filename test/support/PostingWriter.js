import { BODY, POSITION_BITS, POSITION_MASK } from '#dist/indexer/embedded/format/fields.js';
import {
  bitmapWords,
  BLOCK_DOCS,
  CODE_VALUE,
  HAS_FIELDS,
  isDense,
  SHARES_PLACES,
} from '#dist/indexer/embedded/format/postingLayout.js';
import { bytesOf, ByteWriter } from '#dist/indexer/support/bytes.js';

function varints(values) {
  const writer = new ByteWriter();
  for (const value of values) writer.varint(value);
  return writer;
}

/** Writes one term as postingLayout.ts describes it. It is the plain version of what the indexer's kernels do. */
export class PostingWriter {
  docs = [];
  codes = new ByteWriter();
  counts = new ByteWriter();
  skips = new ByteWriter();
  positions = new ByteWriter();

  constructor(fileDocs) {
    this.fileDocs = fileDocs;
  }

  /** Adds a document from the first `count` of `allPlaces`, which rise. */
  add(doc, allPlaces, count, sharesPlaces) {
    const { docs, codes, counts, skips, positions } = this;
    if (docs.length > 0 && docs.length % BLOCK_DOCS === 0)
      for (const part of [counts, positions]) skips.bytes(bytesOf(Uint32Array.of(part.length)));
    docs.push(doc);
    const places = Array.from(allPlaces.slice(0, count));
    const fields = places.map((place) => place >> POSITION_BITS);
    const distinct = [...new Set(fields)];
    const isPlain = count <= CODE_VALUE && fields[0] === BODY;
    const mask = distinct.reduce((bits, field) => bits | (1 << field), 0);
    const byField = varints([mask, ...distinct.map((field) => fields.lastIndexOf(field) - fields.indexOf(field) + 1)]);
    codes.byte((isPlain ? count : HAS_FIELDS | byField.length) | (sharesPlaces ? SHARES_PLACES : 0));
    if (!isPlain) counts.append(byField);
    if (sharesPlaces) return;
    if (count === 1) return positions.varint((places[0] & POSITION_MASK) * 2);
    const steps = varints(
      places.map((place, at) => (fields[at] === fields[at - 1] ? place - places[at - 1] : place & POSITION_MASK)),
    );
    positions.varint(steps.length * 2 + 1);
    positions.append(steps);
  }

  /** Gives the length of the postings, which the positions follow. */
  flush(target) {
    const { docs, fileDocs } = this;
    const start = target.length;
    if (isDense(docs.length, fileDocs)) {
      const bitmap = new Uint8Array(bitmapWords(fileDocs) * 4);
      for (const doc of docs) bitmap[doc >> 3] |= 1 << (doc & 7);
      target.bytes(bitmap);
    } else target.append(varints(docs.map((doc, at) => doc - (docs[at - 1] ?? 0))));
    for (const part of [this.codes, this.counts, this.skips]) target.append(part);
    const postingBytes = target.length - start;
    target.append(this.positions);
    return postingBytes;
  }
}
