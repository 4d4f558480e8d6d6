/*
 * The term dictionary. Terms are in the order of their UTF-16 code units, in blocks of GROUPS_PER_BLOCK groups.
 *
 *   block   its groups, then where each starts in the block (4 each), then their count (1)
 *   group   the offset of its first term's postings, then for each of TERMS_PER_GROUP terms, in varints: how many code
 *           units it shares with the one before, how many more it has, those, its count of documents, and the lengths
 *           of its postings and of its positions
 *
 * Runs of blocks lie between the postings. The sections `termBlocks` (offset and length of each block),
 * `firstTerms` (code units) and `firstTermEnds` are all that a reader keeps in memory.
 */
import { IntList } from '../../../common/index.js';
import { ByteWriter } from '../../support/bytes.js';
import type { IndexFileWriter } from './IndexFileWriter.js';
import { PostingWriter } from './PostingWriter.js';

export const TERMS_PER_GROUP = 16;
const GROUPS_PER_BLOCK = 32;
/** Blocks are written together once they fill this much, so that a walk through the dictionary seldom seeks. */
const RUN_BYTES = 1 << 18;

export class TermWriter {
  readonly postings: PostingWriter;
  /** The caller spells the next term here. */
  readonly term = new IntList();
  private readonly previous = new IntList();
  private readonly run = new ByteWriter();
  private readonly groupStarts: number[] = [];
  private readonly blockRanges: number[] = [];
  private readonly firstTerms = new IntList();
  private readonly firstTermEnds: number[] = [];
  private placedRanges = 0;
  private termsInBlock = 0;

  constructor(
    private readonly file: IndexFileWriter,
    fileDocs: number,
  ) {
    this.postings = new PostingWriter(fileDocs);
  }

  /** Files the documents that were added to `postings`, if any, under `term`, which is greater than all before. */
  endTerm(): void {
    const { file, postings, run, previous } = this;
    const { values: units, length } = this.term;
    if (postings.docs.length === 0) return;
    if (this.termsInBlock % TERMS_PER_GROUP === 0) this.startGroup();
    let shared = 0;
    while (shared < previous.length && previous.values[shared] === units[shared]) shared++;
    run.varint(shared);
    run.varint(length - shared);
    previous.reserve((previous.length = length));
    for (let at = shared; at < length; at++) run.varint((previous.values[at] = units[at]));
    run.varint(postings.docs.length);
    const positionBytes = postings.positions.length;
    run.varint(postings.flush(file.body));
    run.varint(positionBytes);
    if (++this.termsInBlock === TERMS_PER_GROUP * GROUPS_PER_BLOCK) this.endBlock();
  }

  finish(): void {
    if (this.termsInBlock > 0) this.endBlock();
    this.writeRun();
    this.file.section('termBlocks', new Float64Array(this.blockRanges));
    this.file.section('firstTerms', new Uint16Array(this.firstTerms.values.subarray(0, this.firstTerms.length)));
    this.file.section('firstTermEnds', new Uint32Array(this.firstTermEnds));
  }

  private startGroup(): void {
    if (this.termsInBlock === 0) {
      for (let at = 0; at < this.term.length; at++) this.firstTerms.push(this.term.values[at]);
      this.firstTermEnds.push(this.firstTerms.length);
    }
    this.groupStarts.push(this.run.length);
    this.run.wide(this.file.offset);
    this.previous.length = 0;
  }

  private endBlock(): void {
    const { run, groupStarts } = this;
    for (const start of groupStarts) run.fixed(start - groupStarts[0]);
    run.byte(groupStarts.length);
    this.blockRanges.push(groupStarts[0], run.length - groupStarts[0]);
    this.termsInBlock = groupStarts.length = 0;
    if (run.length >= RUN_BYTES) this.writeRun();
  }

  private writeRun(): void {
    for (; this.placedRanges < this.blockRanges.length; this.placedRanges += 2) {
      this.blockRanges[this.placedRanges] += this.file.offset;
    }
    this.file.body.append(this.run);
    this.run.length = 0;
  }
}
