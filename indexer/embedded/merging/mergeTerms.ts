import { SCAN_BYTES } from '../format/FileScanner.js';
import type { IndexFile } from '../format/IndexFile.js';
import { type TermFunctions, TermWriter } from '../format/TermWriter.js';
import { type List, ListKernel } from '../kernels/ListKernel.js';
import type { StreamedFile } from './StreamedFile.js';

/** The files share this much for reading ahead, however many they are. */
const ALL_WINDOW_BYTES = 4 << 20;

export interface TermFile {
  file: IndexFile;
  /** The new number of each of its documents, or -1. They rise, and from one file to the next too. */
  newDocs: Int32Array;
}

/** Of merging.as.ts. */
interface MergingFunctions extends TermFunctions {
  newDocs: List;
  addSource(file: number, firstDoc: number, docCount: number, hasDeletions: boolean): void;
  startMerge(interleaves: boolean): void;
}

/** Streams the terms of several files into one of `docCount` documents. Those of `base` may lie between the others'. */
export async function mergeTerms(
  others: readonly TermFile[],
  target: StreamedFile,
  docCount: number,
  base?: TermFile,
): Promise<void> {
  const files = base ? [base, ...others] : others;
  const readers = files.map(
    ({ file }) => new TermReader(file, Math.min(SCAN_BYTES, Math.ceil(ALL_WINDOW_BYTES / files.length))),
  );
  const kernel: ListKernel<MergingFunctions> = new ListKernel('merging', {
    readBlock: (file: number, list: number) => {
      const block = readers[file].nextBlock();
      if (block) kernel.fill(list, block);
      return block !== undefined;
    },
    readWindow: (file: number, list: number, offset: number, bytes: number) =>
      kernel.fill(list, readers[file].window(offset, bytes)),
  });
  const { functions } = kernel;
  kernel.resize(
    functions.newDocs.value,
    files.reduce((sum, { newDocs }) => sum + newDocs.byteLength, 0),
  );
  let firstDoc = 0;
  for (const [number, { newDocs }] of files.entries()) {
    kernel.numbersOf(functions.newDocs.value).set(newDocs, firstDoc);
    functions.addSource(number, firstDoc, newDocs.length, newDocs.includes(-1));
    firstDoc += newDocs.length;
  }
  functions.startMerge(base !== undefined);
  const writer = new TermWriter(kernel, target, docCount);
  while (writer.writeSome()) await target.flush();
  writer.finish();
}

/** Reads the dictionary and the postings of one file forwards. */
class TermReader {
  /** The offset and length of each. */
  private readonly blocks: Float64Array;
  private next = 0;

  constructor(
    private readonly file: IndexFile,
    private readonly windowBytes: number,
  ) {
    this.blocks = file.readColumn('termBlocks', Float64Array);
  }

  nextBlock(): Uint8Array | undefined {
    const { blocks } = this;
    return this.next < blocks.length ? this.file.readUncached(blocks[this.next++], blocks[this.next++]) : undefined;
  }

  /** At least so many bytes. All postings lie before the last block. */
  window(offset: number, bytes: number): Uint8Array {
    const rest = this.blocks[this.blocks.length - 2] - offset;
    return this.file.readUncached(offset, Math.max(bytes, Math.min(this.windowBytes, rest)));
  }
}
