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
import type { List, ListFunctions, ListKernel } from '../kernels/ListKernel.js';
import type { IndexFileWriter } from './IndexFileWriter.js';

export const TERMS_PER_GROUP = 16;

/** What a kernel that makes terms exports of parts.as/dictionary.ts. */
export interface TermFunctions extends ListFunctions {
  output: List;
  termBlocks: List;
  firstTerms: List;
  firstTermEnds: List;
  startTerms(offset: number, fileDocs: number): void;
  writeSomeTerms(): number;
  drained(): void;
  finishTerms(): void;
}

/** Brings the terms that a kernel makes into a file. Nothing else may be written to the file until `finish`. */
export class TermWriter {
  constructor(
    private readonly kernel: ListKernel<TermFunctions>,
    private readonly file: IndexFileWriter,
    fileDocs: number,
  ) {
    kernel.functions.startTerms(file.offset, fileDocs);
  }

  /** Writes about a megabyte, and says whether terms are left. */
  writeSome(): boolean {
    const hasMore = this.kernel.functions.writeSomeTerms() !== 0;
    this.drain();
    return hasMore;
  }

  finish(): void {
    const { kernel } = this;
    kernel.functions.finishTerms();
    this.drain();
    for (const name of ['termBlocks', 'firstTerms', 'firstTermEnds'] as const)
      this.file.section(name, kernel.bytesOf(kernel.functions[name].value));
  }

  private drain(): void {
    const { kernel } = this;
    this.file.body.bytes(kernel.bytesOf(kernel.functions.output.value));
    kernel.functions.drained();
  }
}
