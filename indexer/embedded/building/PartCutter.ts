import { clip, Tokenizer } from '../../../common/index.js';
import { chunkShape, LINK_LIST, OPENS_SECTION, STARTS_PART } from '../format/Chunks.js';
import type { Outline } from '../format/storedPage.js';

const PART_LENGTH = 6000;
/** A chunk takes no more lines once it is this long. */
const CHUNK_LENGTH = 900;
const MAX_HEADING_LENGTH = 120;
const BREAKS = [/(?<=[.!?]) |[。！？]/, /[ ,;，、]/];

export type Section = Outline['sections'][number];

/** A line of the page's text, or a piece of a long one. */
export interface Piece {
  start: number;
  end: number;
  isHeading: boolean;
  endsLine: boolean;
}

export interface Chunk {
  /** Of its pieces, with a line break after each that ends a line. */
  length: number;
  flags: number;
  pieces: Piece[];
  definitions: string[];
}

/** What is stored, and unpacked, as one passage. */
export interface Part {
  length: number;
  outline: Required<Outline>;
  chunks: Chunk[];
}

export interface ContentLine {
  start: number;
  end: number;
  /** 0 for a line that is no heading. */
  headingLevel: number;
  /** The fragment that leads to it, and its heading if that is not the line itself. */
  fragment?: string;
  heading?: string;
  /** A section that begins within it, on the next page of a document. Its offset is from `start`. */
  overleaf?: Section;
  isInLinkList: boolean;
  /** For code: where each line of its source starts, from `start`. */
  codeLines?: number[];
}

export const piecesOf = ({ chunks }: Part): Piece[] => chunks.flatMap(({ pieces }) => pieces);

export function shapesOf(parts: Part[]): number[] {
  const shapes: number[] = [];
  for (const { chunks } of parts) for (const { length, flags } of chunks) shapes.push(chunkShape(length, flags));
  return shapes;
}

/** Cuts the lines of a page's content into parts of a few kilobytes, and those into chunks. */
export class PartCutter {
  readonly parts: Part[] = [];
  /** Of the heading that began the open section, or 0 if there is none. */
  private sectionLevel = 0;

  constructor(private readonly text: string) {}

  /** Gives the chunk in which the line begins. */
  addLine(line: ContentLine): Chunk {
    const isHeading = line.headingLevel > 0;
    const opens = isHeading || line.fragment !== undefined;
    const listFlag = line.isInLinkList ? LINK_LIST : 0;
    // A part is better begun at a section, which keeps a heading with its text.
    let part = this.partWithRoom(opens ? PART_LENGTH / 2 : PART_LENGTH);
    const first = chunkIn(part, listFlag | (opens ? OPENS_SECTION : 0));
    if (opens) this.noteSection(part, line);
    for (let start = line.start, chunk = first; ; part = this.partWithRoom(0), chunk = chunkIn(part, listFlag)) {
      const end = line.end - start <= PART_LENGTH ? line.end : start + lengthOfPiece(this.text.slice(start, line.end));
      const endsLine = end === line.end;
      if (line.codeLines) noteCode(part, line.codeLines, start - line.start, end - line.start);
      if (line.overleaf) noteOverleaf(part, line.overleaf, start - line.start, end - line.start);
      const length = end - start + Number(endsLine);
      chunk.pieces.push({ start, end, isHeading, endsLine });
      chunk.length += length;
      part.length += length;
      if (endsLine) return first;
      start = end;
    }
  }

  private noteSection({ outline, length }: Part, { start, end, headingLevel, fragment, heading }: ContentLine): void {
    if (headingLevel > 0) outline.headings.push(length);
    if (fragment !== undefined) {
      outline.sections.push([length, fragment, clip(heading ?? this.text.slice(start, end), MAX_HEADING_LENGTH)]);
      this.sectionLevel = headingLevel || Infinity;
    } else if (headingLevel <= this.sectionLevel) {
      // No link leads here, and the last one leads to a section that has ended.
      outline.sections.push([length, '', '']);
      this.sectionLevel = 0;
    }
  }

  private partWithRoom(room: number): Part {
    const last = this.parts.at(-1);
    if (last && last.length < room) return last;
    const open = last?.outline.sections.at(-1);
    const outline: Part['outline'] = { sections: open ? [[-1, open[1], open[2]]] : [], headings: [], code: [] };
    const part = { length: 0, outline, chunks: [] };
    this.parts.push(part);
    return part;
  }
}

function chunkIn({ chunks }: Part, flags: number): Chunk {
  const last = chunks.at(-1);
  if (last && last.length < CHUNK_LENGTH && flags === (last.flags & LINK_LIST)) return last;
  const chunk = { length: 0, flags: last ? flags : flags | STARTS_PART, pieces: [], definitions: [] };
  chunks.push(chunk);
  return chunk;
}

function noteOverleaf({ outline, length }: Part, [start, fragment, heading]: Section, from: number, to: number): void {
  if (start >= from && start < to)
    outline.sections.push([length + start - from, fragment, clip(heading, MAX_HEADING_LENGTH)]);
}

function noteCode({ outline, length }: Part, codeLines: number[], from: number, to: number): void {
  outline.code.push(length);
  for (const start of codeLines) if (start > from && start < to) outline.code.push(length + start - from);
}

/** A long line is cut at the best break that comes soon, since a phrase that spans the cut gets no highlight. */
function lengthOfPiece(rest: string): number {
  const ahead = rest.slice(PART_LENGTH, 2 * PART_LENGTH);
  const cut = BREAKS.map((pattern) => ahead.search(pattern)).find((at) => at >= 0);
  if (cut !== undefined) return PART_LENGTH + cut + 1;
  for (const tokenizer = new Tokenizer(rest.slice(0, 2 * PART_LENGTH)); tokenizer.next();) {
    if (tokenizer.start >= PART_LENGTH) return tokenizer.start;
  }
  return rest.length;
}
