import type { IntList } from '../../../common/index.js';
import { lowestBit } from '../format/bitmaps.js';
import { ByteReader } from '../../support/bytes.js';
import type { FileScanner } from '../format/FileScanner.js';
import type { IndexFile } from '../format/IndexFile.js';
import { bitmapWords, countBytesOf, isDense, SKIP_BYTES, skipCount, skipPositions } from '../format/postingLayout.js';
import { decodeDocs } from '../format/PostingList.js';
import type { PostingWriter } from '../format/PostingWriter.js';
import { TermScanner } from '../format/TermScanner.js';
import { TermWriter } from '../format/TermWriter.js';
import type { StreamedFile } from './StreamedFile.js';

export interface TermFile {
  file: IndexFile;
  /** The new number of each of its documents, or -1. They rise from one file to the next. */
  newDocs: Int32Array;
}

/** Streams the terms of several files into one of `docCount` documents. */
export async function mergeTerms(files: readonly TermFile[], target: StreamedFile, docCount: number): Promise<void> {
  const writer = new TermWriter(target, docCount);
  const sources = files.map((file, order) => new TermSource(file, order)).filter(({ terms }) => terms.next());
  // The least is last.
  sources.sort((a, b) => compareSources(b, a));
  while (sources.length > 0) {
    while (sources.length > 0 && !target.isFlushDue) mergeNextTerm(sources, writer);
    await target.flush();
  }
  writer.finish();
}

function mergeNextTerm(sources: TermSource[], writer: TermWriter): void {
  const { term } = writer;
  const { values, length } = sources[sources.length - 1].terms.units;
  term.reserve((term.length = length));
  for (let at = 0; at < length; at++) term.values[at] = values[at];
  let first = sources.length - 1;
  while (first > 0 && compareUnits(sources[first - 1].terms.units, term) === 0) first--;
  for (let at = sources.length - 1; at >= first; at--) sources[at].copyTo(writer.postings);
  writer.endTerm();
  for (let from = first; from < sources.length; from++) {
    const source = sources[from];
    if (!source.terms.next()) {
      sources.splice(from--, 1);
      continue;
    }
    // Neighbouring terms are often of one file, so it seldom moves far.
    let at = from;
    for (; at > 0 && compareSources(source, sources[at - 1]) > 0; at--) sources[at] = sources[at - 1];
    sources[at] = source;
  }
}

const compareSources = (a: TermSource, b: TermSource): number =>
  compareUnits(a.terms.units, b.terms.units) || a.order - b.order;

function compareUnits({ values: a, length: aLength }: IntList, { values: b, length: bLength }: IntList): number {
  for (let at = 0; at < aLength && at < bLength; at++) if (a[at] !== b[at]) return a[at] - b[at];
  return aLength - bLength;
}

/** Copies the postings of one file, mostly without decoding more than their documents. */
class TermSource {
  readonly terms: TermScanner;
  private readonly postings: FileScanner;
  private readonly newDocs: Int32Array;
  private readonly hasDeletions: boolean;
  private readonly docs: Int32Array;
  private readonly reader = new ByteReader();

  constructor(
    { file, newDocs }: TermFile,
    readonly order: number,
  ) {
    this.terms = new TermScanner(file, file.scanner());
    this.postings = file.scanner();
    this.newDocs = newDocs;
    this.hasDeletions = newDocs.includes(-1);
    this.docs = new Int32Array(newDocs.length);
  }

  copyTo(target: PostingWriter): void {
    const { docCount, offset, postingBytes, positionBytes } = this.terms;
    const { docs, newDocs, reader } = this;
    const start = this.postings.locate(offset, postingBytes + positionBytes);
    const bytes = this.postings.window;
    const codesAt = isDense(docCount, docs.length)
      ? this.decodeBitmap(bytes, start)
      : decodeDocs(bytes, start, docCount, docs);
    const positionsAt = start + postingBytes;
    if (!this.hasDeletions) {
      for (let index = 0; index < docCount; index++) target.docs.push(newDocs[docs[index]]);
      target.codes.bytes(bytes, codesAt, codesAt + docCount);
      target.counts.bytes(bytes, codesAt + docCount, positionsAt - skipCount(docCount) * SKIP_BYTES);
      target.positions.bytes(bytes, positionsAt, positionsAt + positionBytes);
      return;
    }
    reader.bytes = bytes;
    reader.at = positionsAt;
    for (let index = 0, countsAt = codesAt + docCount; index < docCount; index++) {
      const code = bytes[codesAt + index];
      const { at } = reader;
      skipPositions(reader, code);
      countsAt += countBytesOf(code);
      if (newDocs[docs[index]] < 0) continue;
      target.docs.push(newDocs[docs[index]]);
      target.codes.byte(code);
      target.counts.bytes(bytes, countsAt - countBytesOf(code), countsAt);
      target.positions.bytes(bytes, at, reader.at);
    }
  }

  private decodeBitmap(bytes: Uint8Array, start: number): number {
    const length = bitmapWords(this.docs.length) * 4;
    for (let at = 0, count = 0; at < length; at++) {
      for (let rest = bytes[start + at]; rest !== 0; rest &= rest - 1) this.docs[count++] = at * 8 + lowestBit(rest);
    }
    return start + length;
  }
}
