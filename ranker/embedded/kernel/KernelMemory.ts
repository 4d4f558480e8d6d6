import { Kernel } from '../../../common/index.js';
import { storedBitmapBytes, type TermEntry } from '../../../indexer/index.js';
import type { Address, SearchKernel } from './SearchKernel.js';

/** Scratch memory for so many bitmaps in a search, and so many bytes for each candidate in a step. More comes from the cache. */
const SEARCH_BITMAPS = 128;
const STEP_BYTES_PER_DOC = 48;
const LEAST_SCRATCH_BYTES = 1 << 17;

export interface PostingFile {
  readBriefly(offset: number, length: number): Uint8Array;
}

/** An instance of the search kernel, and the way into and out of its memory. */
export class KernelMemory {
  readonly kernel: SearchKernel;
  private readonly instance: Kernel<SearchKernel>;
  private readonly files: PostingFile[] = [];
  private byteView = new Uint8Array(0);
  private numberView = new Int32Array(0);

  /** `openStem` gives the term set whose places a list of another shares. */
  constructor(mostDocs: number, openStem: (set: Address, list: number) => Address) {
    const readFile = (file: number, offset: number, length: number, target: Address): void =>
      this.bytes.set(this.files[file].readBriefly(offset, length), target);
    this.instance = new Kernel(new URL('./search.wasm', import.meta.url), { readFile, openStem });
    const kernel = (this.kernel = this.instance.functions);
    kernel.openScratch(
      LEAST_SCRATCH_BYTES + SEARCH_BITMAPS * kernel.bitmapBytes(mostDocs),
      LEAST_SCRATCH_BYTES + STEP_BYTES_PER_DOC * mostDocs,
    );
  }

  /** All of the memory. A call of the kernel may grow that, which empties the view. */
  get numbers(): Int32Array {
    return this.numberView.length > 0 ? this.numberView : (this.numberView = new Int32Array(this.instance.buffer));
  }

  get bytes(): Uint8Array {
    return this.byteView.length > 0 ? this.byteView : (this.byteView = new Uint8Array(this.instance.buffer));
  }

  /** Copies values in, with zeros after them up to `bytes`. */
  put({ buffer, byteOffset, byteLength }: ArrayBufferView, bytes = byteLength): Address {
    const address = this.kernel.allocate(bytes);
    this.bytes
      .fill(0, address + byteLength, address + bytes)
      .set(new Uint8Array(buffer, byteOffset, byteLength), address);
    return address;
  }

  floatAt(address: Address): number {
    FLOAT_BITS[0] = this.numbers[address >> 2];
    return FLOAT[0];
  }

  /** Reads a term's postings. Its positions are read as they are needed. */
  openList(file: PostingFile, fileDocs: number, { docCount, offset, postingBytes, positionBytes }: TermEntry): Address {
    const known = this.files.indexOf(file);
    const number = known < 0 ? this.files.push(file) - 1 : known;
    const bitmapBytes = storedBitmapBytes(docCount, fileDocs);
    return this.kernel.openList(number, fileDocs, offset, docCount, postingBytes, positionBytes, bitmapBytes);
  }
}

const FLOAT = new Float32Array(1);
const FLOAT_BITS = new Int32Array(FLOAT.buffer);
