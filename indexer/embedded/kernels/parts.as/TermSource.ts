import { readBlock, readWindow } from './host';
import { TERMS_PER_GROUP, WIDE_BITS } from './dictionary';
import { afterVarint, allocate, List, varintAt } from './memory';
import {
  bitmapBytes,
  codes,
  countBytesOf,
  counts,
  docs,
  isDense,
  positions,
  SKIP_BYTES,
  skipCount,
  skipPositions,
} from './postings';
import { sharedBytes } from './table';

/** Walks the terms of one file, and copies their postings, mostly without decoding more than their documents. */
export class TermSource {
  file: u32;
  /** The new number of each of its documents, or -1. */
  newDocs: usize;
  fileDocs: u32;
  hasDeletions: bool;
  term!: List;

  private block!: List;
  private blockAt: usize;
  private termsEnd: usize;
  private leftInGroup: u32;
  private docCount: u32;
  private offset: u64;
  private postingBytes: usize;
  private positionBytes: usize;

  private window!: List;
  private windowOffset: u64;
  /** The new numbers of the open term's documents, and the next of each of its parts. */
  private ownDocs!: List;
  private doc: usize;
  private code: usize;
  private count: usize;
  private position: usize;

  static create(file: u32, newDocs: usize, fileDocs: u32, hasDeletions: bool): TermSource {
    const source = changetype<TermSource>(allocate(offsetof<TermSource>()));
    source.file = file;
    source.newDocs = newDocs;
    source.fileDocs = fileDocs;
    source.hasDeletions = hasDeletions;
    source.term = List.create();
    source.block = List.create();
    source.window = List.create();
    source.ownDocs = List.create();
    return source;
  }

  /** False after the last term. */
  next(): bool {
    if (this.blockAt >= this.termsEnd) {
      if (!readBlock(this.file, this.block)) return false;
      this.blockAt = this.block.start;
      this.termsEnd = this.block.end - 1 - u32(load<u8>(this.block.end - 1)) * 4;
      this.leftInGroup = 0;
    }
    if (this.leftInGroup-- === 0) {
      this.offset = this.read();
      this.offset |= u64(this.read()) << WIDE_BITS;
      this.leftInGroup = TERMS_PER_GROUP - 1;
    } else {
      this.offset += this.postingBytes + this.positionBytes;
    }
    const term = this.term;
    term.end = term.start + this.read() * 2;
    const bytes = this.read() * 2;
    for (let at = term.reserve(bytes), end = at + bytes; at < end; at += 2) store<u16>(at, inline.always(this.read()));
    term.end += bytes;
    this.docCount = this.read();
    this.postingBytes = this.read();
    this.positionBytes = this.read();
    return true;
  }

  /** By term, and then by file. */
  comesBefore(other: TermSource): bool {
    const own = this.term;
    const others = other.term;
    const shorter = min(own.bytes, others.bytes);
    const shared = sharedBytes(own.start, others.start, shorter) & ~1;
    if (shared < shorter) return load<u16>(own.start + shared) < load<u16>(others.start + shared);
    return own.bytes === others.bytes ? this.file < other.file : own.bytes < others.bytes;
  }

  /** Makes ready to copy the postings of the current term. They stay open past `next`. */
  open(): void {
    const bytes = this.postingBytes + this.positionBytes;
    if (this.offset + bytes > this.windowOffset + this.window.bytes) {
      readWindow(this.file, this.window, f64(this.offset), bytes);
      this.windowOffset = this.offset;
    }
    const start = this.window.start + usize(this.offset - this.windowOffset);
    this.doc = this.ownDocs.resize(this.docCount * 4);
    this.code = isDense(this.docCount, this.fileDocs) ? this.decodeBitmap(start) : this.decodeGaps(start);
    this.count = this.code + this.docCount;
    this.position = start + this.postingBytes;
  }

  /** Before `next`. */
  copyAll(): void {
    if (this.hasDeletions) {
      this.copyBelow(i32.MAX_VALUE);
      return;
    }
    docs.append(this.doc, this.docCount * 4);
    codes.append(this.code, this.docCount);
    counts.append(this.count, this.position - skipCount(this.docCount) * SKIP_BYTES - this.count);
    positions.append(this.position, this.positionBytes);
  }

  /** The new number of the next open document: -1 if it is deleted, and the highest number if none is left. */
  get nextDoc(): i32 {
    return this.doc < this.ownDocs.end ? load<i32>(this.doc) : i32.MAX_VALUE;
  }

  copyBelow(bound: i32): void {
    for (let doc = this.nextDoc; doc < bound; doc = this.nextDoc) {
      const code = load<u8>(this.code++);
      const positionsEnd = skipPositions(this.position, code);
      if (doc >= 0) {
        docs.push(doc);
        codes.push(code);
        counts.append(this.count, countBytesOf(code));
        positions.append(this.position, positionsEnd - this.position);
      }
      this.doc += 4;
      this.count += countBytesOf(code);
      this.position = positionsEnd;
    }
  }

  private read(): u32 {
    const value = varintAt(this.blockAt);
    this.blockAt = afterVarint;
    return value;
  }

  private decodeGaps(start: usize): usize {
    let at = start;
    for (let to = this.doc, doc: u32 = 0; to < this.ownDocs.end; to += 4) {
      doc += inline.always(varintAt(at));
      at = afterVarint;
      store<i32>(to, load<i32>(this.newDocs + doc * 4));
    }
    return at;
  }

  private decodeBitmap(start: usize): usize {
    const bytes = bitmapBytes(this.fileDocs);
    for (let at: usize = 0, to = this.doc; at < bytes; at += 4) {
      for (let rest = load<u32>(start + at); rest !== 0; rest &= rest - 1, to += 4)
        store<i32>(to, load<i32>(this.newDocs + (at * 8 + ctz(rest)) * 4));
    }
    return start + bytes;
  }
}
