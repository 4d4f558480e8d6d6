import type { IndexFile } from '../format/IndexFile.js';

export const signalSection = (name: string): string => `signal.${name}`;

/** What the link pass found for the documents of one segment. The terms of its file are those of incoming link text. */
export class LinkData {
  constructor(readonly file: IndexFile) {}

  /** PageRank, scaled to a mean of 1 over the index. */
  readRanks(): Float32Array {
    return this.file.readColumn('ranks', Float32Array);
  }

  /** PageRank as it counts in a score, which is less for a page that a farm links to. */
  get adjustedRanks(): Float32Array {
    return this.file.column('standings', Float32Array);
  }

  /** How many pages link to it. */
  incomingOf(doc: number): number {
    return this.file.valueAt('incoming', doc, 4);
  }

  /** Near-identical documents with one title share a number, across segments. The others have 0; here perhaps all. */
  get duplicateGroups(): Uint32Array | undefined {
    return this.file.hasSection('folds') ? this.file.column('folds', Uint32Array) : undefined;
  }

  /** The values of a site-wide signal. Undefined if every document has its fallback. */
  signal(name: string): Float64Array | undefined {
    const section = signalSection(name);
    return this.file.hasSection(section) ? this.file.column(section, Float64Array) : undefined;
  }

  /** A length code for each document. Link text counts as the body. */
  get lengths(): Uint8Array {
    return this.file.column('lengths', Uint8Array);
  }
}

/** The rank of a page that no link pass has seen yet. */
export const DEFAULT_RANK = 0.5;
