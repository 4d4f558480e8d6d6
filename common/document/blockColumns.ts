import type { BlockKind } from './Block.js';

/** In the order of their numbers, which are stored. */
export const KINDS: readonly BlockKind[] = ['paragraph', 'heading', 'item', 'code', 'row', 'term', 'quote'];
export const Kind = Object.fromEntries(KINDS.map((kind, number) => [kind, number])) as Record<BlockKind, number>;

/** A line's code is the number of its kind and these bits. */
export const KIND_MASK = 7;
/** The line belongs to the block of the line before. */
export const CONTINUES = 8;
export const BOILERPLATE = 16;
/** An item of an ordered list, or a header cell. */
export const MARKED = 32;
export const STARTS_TABLE = 64;
/** Most of the line is a link to another page. */
export const LINK = 128;
export const MAX_LEVEL = 255;
/** Follows each text in `verbatim`. */
export const VERBATIM_END = '\f';

export type LineNote<Value = string> = [line: number, value: Value];

/** What only some lines have. Each list is in the order of its lines. */
export interface LineNotes {
  anchors: LineNote[];
  /** The first line of each page. */
  pages?: LineNote<number>[];
  /** Where the next page begins within a line. */
  pageTurns?: LineNote<number>[];
  /** The terms that lines define. */
  definitions: LineNote[];
  /** The words that lines stress or begin with as code. */
  emphasis: LineNote[];
  /** The owner's selectors told content from boilerplate, so nothing is left to guess. */
  isOwnerChosen?: boolean;
}

/** Blocks as they are stored and indexed, with no string or object for each. */
export interface BlockColumns {
  /** The searchable text, with single spaces. A block is one line, but each cell of a row has its own. */
  text: string;
  /** One for each line. */
  codes: Uint8Array;
  /** For each line, the level of a heading, the column of a cell, or else the depth in lists. */
  levels: Uint8Array;
  /** The lines that are code, as they were written, in UTF-8. */
  verbatim: Uint8Array;
  notes: LineNotes;
}
