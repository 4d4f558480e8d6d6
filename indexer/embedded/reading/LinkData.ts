import type { IndexFile } from '../format/IndexFile.js';

export const signalSection = (name: string): string => `signal.${name}`;

/** What the link pass found for the documents of one segment. The terms of its file are those of incoming link text. */
export class LinkData {
  private groups?: Uint32Array | null;
  private readonly signals: Partial<Record<string, Float64Array | null>> = {};

  constructor(readonly file: IndexFile) {}

  /** PageRank, scaled to a mean of 1 over the index. */
  readRanks(): Float32Array {
    return this.file.readColumn('ranks', Float32Array);
  }

  /** PageRank as it counts in a score, which is less for a page that a farm links to. */
  readAdjustedRanks(): Float32Array {
    return this.file.readColumn('standings', Float32Array);
  }

  /** How many pages link to it. */
  incomingOf(doc: number): number {
    return this.file.valueAt('incoming', doc, 4);
  }

  /** Near-identical documents with one title share a number, across segments. The others have 0; here perhaps all. */
  get duplicateGroups(): Uint32Array | undefined {
    if (this.groups === undefined)
      this.groups = this.file.hasSection('folds') ? this.file.column('folds', Uint32Array) : null;
    return this.groups ?? undefined;
  }

  /** The values of a site-wide signal. Undefined if every document has its fallback. */
  signal(name: string): Float64Array | undefined {
    const { file, signals } = this;
    if (signals[name] === undefined)
      signals[name] = file.hasSection(signalSection(name)) ? file.column(signalSection(name), Float64Array) : null;
    return signals[name] ?? undefined;
  }

  /** A length code for each document. Link text counts as the body. */
  readLengths(): Uint8Array {
    return this.file.section('lengths');
  }
}

/** The rank of a page that no link pass has seen yet. */
export const DEFAULT_RANK = 0.5;
