/*
 * The term dictionary. Terms are in the order of their UTF-16 code units, in blocks of TERMS_PER_BLOCK.
 *
 *   block   the offset of its first term's postings, then for each term: how many code units it shares with the
 *           one before, the rest of it, its count of documents, the lengths of its postings and of its positions
 *
 * Runs of blocks lie between the postings. The sections `termBlocks` (offset and length of each block),
 * `firstTerms` (code units) and `firstTermEnds` are all that a reader keeps in memory.
 */
import { ByteWriter } from './bytes.js';
import type { IndexFileWriter } from './IndexFileWriter.js';
import { PostingWriter } from './PostingWriter.js';

const TERMS_PER_BLOCK = 48;
/** Blocks are written together once they fill this much, so that a walk through the dictionary seldom seeks. */
const RUN_BYTES = 1 << 18;

export class TermWriter {
  readonly postings: PostingWriter;
  private readonly run = new ByteWriter();
  private readonly blockRanges: number[] = [];
  private readonly firstTerms: string[] = [];
  private placedRanges = 0;
  private blockStart = 0;
  private termsInBlock = 0;
  private previous = '';

  constructor(
    private readonly file: IndexFileWriter,
    lengths: Uint8Array,
  ) {
    this.postings = new PostingWriter(lengths);
  }

  /** Files the documents that were added to `postings`, if any, under a term that is greater than all before. */
  endTerm(term: string): void {
    const { file, postings, run, previous } = this;
    if (postings.docCount === 0) return;
    if (this.termsInBlock === 0) {
      this.firstTerms.push(term);
      this.blockStart = run.length;
      run.wide(file.offset);
    }
    let shared = 0;
    while (shared < previous.length && previous.charCodeAt(shared) === term.charCodeAt(shared)) shared++;
    run.varint(shared);
    run.text(term, shared);
    run.varint(postings.docCount);
    const positionBytes = postings.positions.length;
    run.varint(postings.flush(file.body));
    run.varint(positionBytes);
    this.previous = term;
    if (++this.termsInBlock === TERMS_PER_BLOCK) this.endBlock();
  }

  finish(): void {
    if (this.termsInBlock > 0) this.endBlock();
    this.writeRun();
    let end = 0;
    this.file.section('termBlocks', Float64Array.from(this.blockRanges));
    this.file.section('firstTerms', Buffer.from(this.firstTerms.join(''), 'utf16le'));
    this.file.section(
      'firstTermEnds',
      Uint32Array.from(this.firstTerms, (term) => (end += term.length)),
    );
  }

  private endBlock(): void {
    this.blockRanges.push(this.blockStart, this.run.length - this.blockStart);
    this.termsInBlock = 0;
    this.previous = '';
    if (this.run.length >= RUN_BYTES) this.writeRun();
  }

  private writeRun(): void {
    for (; this.placedRanges < this.blockRanges.length; this.placedRanges += 2) {
      this.blockRanges[this.placedRanges] += this.file.offset;
    }
    this.file.body.append(this.run);
    this.run.length = 0;
  }
}
