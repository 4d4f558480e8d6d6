/** A chunk begins a section: its first line is a heading, or has a fragment. */
export const OPENS_SECTION = 1;
/** Its lines are the texts of links, as those of a table of contents are. */
export const LINK_LIST = 2;
export const STARTS_PART = 4;
const FLAG_BITS = 3;

/** A chunk's length in code units and its flags, as one number. */
export const chunkShape = (length: number, flags: number): number => (length << FLAG_BITS) | flags;

/** The stretches of a page's content that are scored by themselves: its sections, with long ones cut between lines. */
export class Chunks {
  /** In the order of the text. */
  constructor(readonly shapes: readonly number[]) {}

  /** For what format 1 stored, which has only parts. */
  static ofParts(lengths: number[]): Chunks {
    return new Chunks(lengths.map((length) => chunkShape(length, STARTS_PART)));
  }

  get count(): number {
    return this.shapes.length;
  }

  /** How many passages they fill. */
  get partCount(): number {
    return this.shapes.reduce((count, shape) => count + Number((shape & STARTS_PART) !== 0), 0);
  }

  get totalLength(): number {
    let length = 0;
    for (let chunk = 0; chunk < this.count; chunk++) length += this.lengthOf(chunk);
    return length;
  }

  lengthOf(chunk: number): number {
    return this.shapes[chunk] >> FLAG_BITS;
  }

  opensSection(chunk: number): boolean {
    return (this.shapes[chunk] & OPENS_SECTION) !== 0;
  }

  isLinkList(chunk: number): boolean {
    return (this.shapes[chunk] & LINK_LIST) !== 0;
  }

  startsPart(chunk: number): boolean {
    return (this.shapes[chunk] & STARTS_PART) !== 0;
  }

  /** The number of its passage, and where it lies in that. */
  placeOf(chunk: number): { passage: number; start: number; end: number } {
    let [passage, start] = [-1, 0];
    for (let at = 0; at <= chunk; at++) {
      if (this.startsPart(at)) passage++;
      start = this.startsPart(at) ? 0 : start + this.lengthOf(at - 1);
    }
    return { passage, start, end: start + this.lengthOf(chunk) };
  }
}
