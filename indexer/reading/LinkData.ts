import type { IndexFile } from '../format/IndexFile.js';

/** What the link pass found for the documents of one segment. The terms of its file are those of incoming link text. */
export class LinkData {
  constructor(readonly file: IndexFile) {}

  /** PageRank, scaled to a mean of 1 over the index. */
  get ranks(): Float32Array {
    return this.file.column('ranks', Float32Array);
  }

  /** PageRank as it counts in a score, which is less for a page that a farm links to. */
  get standings(): Float32Array {
    return this.file.column('standings', Float32Array);
  }

  /** How many pages link to each document. */
  get incoming(): Uint32Array {
    return this.file.column('incoming', Uint32Array);
  }

  /** Near-identical documents with one title share a number, across segments. The others have 0. */
  get folds(): Uint32Array {
    return this.file.column('folds', Uint32Array);
  }

  /** Length codes laid out as a segment's are, with the link text as the body. */
  get lengths(): Uint8Array {
    return this.file.column('lengths', Uint8Array);
  }
}

/** The rank of a page that no link pass has seen yet. */
export const DEFAULT_RANK = 0.5;
