/*
 * A `.pages` file, as columns, with one CRC-32 after all of them:
 *
 *   the number of pages and of passages, as doubles; each page's sequence number, as a double; then as 32-bit numbers
 *   where each page's passages begin, where each page's key begins, the recipe of each page, and the row and the mark
 *   of each passage; the keys in UTF-8, in the order of their bytes
 */
import { bytesOf, withChecksum } from './vectorFiles.js';

/** The passages of one page. */
export interface PageRowsEntry {
  sequence: number;
  /** A checksum of how its passages were made. */
  recipe: number;
  rows: Uint32Array;
  marks: Uint32Array;
}

export function encodePageRows(pages: ReadonlyMap<string, PageRowsEntry>): Uint8Array {
  const sorted = [...pages]
    .map(([key, entry]) => ({ key: Buffer.from(key), ...entry }))
    .sort((a, b) => a.key.compare(b.key));
  const startsOf = (lengths: number[]): Uint32Array => {
    let end = 0;
    return Uint32Array.from([0, ...lengths], (length) => (end += length));
  };
  const starts = startsOf(sorted.map(({ rows }) => rows.length));
  const columns = [
    Float64Array.from([sorted.length, starts[sorted.length], ...sorted.map(({ sequence }) => sequence)]),
    starts,
    startsOf(sorted.map(({ key }) => key.length)),
    Uint32Array.from(sorted, ({ recipe }) => recipe),
    ...sorted.map(({ rows }) => rows),
    ...sorted.map(({ marks }) => marks),
    ...sorted.map(({ key }) => key),
  ];
  return withChecksum(Buffer.concat(columns.map(bytesOf)));
}

/** Which rows belong to which page, with no object for each. */
export class PageRows {
  readonly size: number;
  readonly sequences: Float64Array;
  /** Page `n` has the passages from `starts[n]` up to `starts[n + 1]`. */
  readonly starts: Uint32Array;
  readonly rows: Uint32Array;
  readonly marks: Uint32Array;
  private readonly keyStarts: Uint32Array;
  private readonly recipes: Uint32Array;
  private readonly keys: Buffer;

  constructor(bytes: Buffer) {
    const { buffer, byteOffset } = bytes;
    const [pages, passages] = new Float64Array(buffer, byteOffset, 2);
    let offset = 8 * (2 + pages);
    const next = (length: number): Uint32Array =>
      new Uint32Array(buffer, byteOffset + (offset += 4 * length) - 4 * length, length);
    this.size = pages;
    this.sequences = new Float64Array(buffer, byteOffset + 16, pages);
    [this.starts, this.keyStarts, this.recipes, this.rows, this.marks] = [
      pages + 1,
      pages + 1,
      pages,
      passages,
      passages,
    ].map(next);
    this.keys = bytes.subarray(offset);
  }

  keyOf(page: number): string {
    return this.keys.toString('utf8', this.keyStarts[page], this.keyStarts[page + 1]);
  }

  /** The page with this key, or -1. */
  find(key: string): number {
    const wanted = Buffer.from(key);
    for (let [low, high] = [0, this.size]; low < high;) {
      const middle = (low + high) >>> 1;
      const order = wanted.compare(this.keys, this.keyStarts[middle], this.keyStarts[middle + 1]);
      if (order === 0) return middle;
      if (order < 0) high = middle;
      else low = middle + 1;
    }
    return -1;
  }

  /** The page that a passage belongs to. */
  pageOf(passage: number): number {
    let [low, high] = [0, this.size];
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (this.starts[middle] <= passage) low = middle;
      else high = middle;
    }
    return low;
  }

  entries(): Map<string, PageRowsEntry> {
    const entries = new Map<string, PageRowsEntry>();
    for (let page = 0; page < this.size; page++) {
      const [rows, marks] = [this.rows, this.marks].map((column) =>
        column.subarray(this.starts[page], this.starts[page + 1]),
      );
      entries.set(this.keyOf(page), { sequence: this.sequences[page], recipe: this.recipes[page], rows, marks });
    }
    return entries;
  }
}
