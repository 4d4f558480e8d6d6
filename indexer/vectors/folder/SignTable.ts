import { Kernel } from '../../../common/index.js';

interface HammingKernel {
  scan(
    query: number,
    table: number,
    rowBytes: number,
    rows: number,
    count: number,
    cutoff: number,
    matches: number,
  ): number;
}

/** The passages of one call of the kernel. The cutoff tightens between calls. */
const BATCH = 1024;

/** The sign bits of all rows. They lie in the memory of the kernel that scans them, and nowhere else. */
export class SignTable {
  /** Row after row, for the owner to fill. */
  readonly bits: Int32Array;
  private readonly kernel = new Kernel<HammingKernel>(new URL('./hamming.wasm', import.meta.url));
  private readonly query: Int32Array;
  private readonly batch: Int32Array;
  private readonly matches: Int32Array;

  constructor(rowCount: number, dimensions: number) {
    const { kernel } = this;
    const words = dimensions / 32;
    const lengths = [BATCH, 2 * BATCH, words, rowCount * words];
    kernel.reserve(lengths.reduce((end, length) => end + 4 * length, kernel.base));
    let offset = kernel.base;
    [this.batch, this.matches, this.query, this.bits] = lengths.map((length) => {
      const view = new Int32Array(kernel.buffer, offset, length);
      offset += view.byteLength;
      return view;
    });
  }

  /**
   * The passages whose sign bits differ least from `signs`, about `count` of them and no fewer, in no order.
   * `rows` gives each passage's row, and the passages to look at are those from `first` up to `end`.
   */
  nearest(signs: Int32Array, rows: Uint32Array, first: number, end: number, count: number): number[] {
    const { matches } = this;
    this.query.set(signs);
    let [cutoff, kept] = [32 * signs.length, 0];
    const byDistance = Array.from({ length: cutoff + 1 }, (): number[] => []);
    for (let start = first; start < end; start += BATCH) {
      const found = this.scan(rows.subarray(start, Math.min(end, start + BATCH)), cutoff);
      for (let at = 0; at < found; at++) {
        const distance = matches[2 * at + 1];
        if (distance > cutoff || (distance === cutoff && kept >= count)) continue;
        byDistance[distance].push(start + matches[2 * at]);
        for (kept++; kept - byDistance[cutoff].length >= count; cutoff--) kept -= byDistance[cutoff].length;
      }
    }
    return ([] as number[]).concat(...byDistance.slice(0, cutoff + 1));
  }

  private scan(rows: Uint32Array, cutoff: number): number {
    const { query, bits, batch, matches } = this;
    batch.set(rows);
    return this.kernel.functions.scan(
      query.byteOffset,
      bits.byteOffset,
      query.byteLength,
      batch.byteOffset,
      rows.length,
      cutoff,
      matches.byteOffset,
    );
  }
}
