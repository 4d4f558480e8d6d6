import { type Blocks, clip, type DocumentUnits, hashText, Tokenizer } from '../../../common/index.js';
import type { Passage } from '../format/storedPage.js';
import { Lines } from '../../support/Lines.js';

const PART_LENGTH = 6000;
const MAX_HEADING_LENGTH = 120;
const MAX_SLOT_LENGTH = 80;
const LINES_BEHIND_SLOT = [1, 2, 3];
const BREAKS = [/(?<=[.!?]) |[。！？]/, /[ ,;，、]/];
const HEADING = 1;
const BOILERPLATE = 2;

type Section = Passage['sections'][number];

/** Where a section begins. Without a heading, that line is its heading. Another may begin within it, on the next page. */
type Anchor = [line: number, fragment: string, heading?: string, overleaf?: Section];

/** A line of the page's text, or a piece of a long one. */
export interface Piece {
  start: number;
  end: number;
  isHeading: boolean;
  endsLine: boolean;
}

export interface Part extends Pick<Passage, 'sections'> {
  /** Of its pieces, with a line break after each that ends a line. */
  length: number;
  pieces: Piece[];
  definitions: string[];
}

export interface PageLayout {
  lines: Lines;
  /** The numbers of the lines that are not boilerplate. */
  content: number[];
  parts: Part[];
  emphasis: string[];
  boilerplate: Piece[];
}

/** Sets a page's boilerplate aside, and cuts the rest into parts of a few kilobytes. `template` holds hashes of lines. */
export function layOut(page: DocumentUnits, template: ReadonlySet<number>): PageLayout {
  const { blocks } = page;
  const lines = new Lines(page);
  const roles = rolesOf(blocks, lines, template);
  const { definitions, pages } = blocks.notes;
  const anchors: Anchor[] = pages ? pageAnchors(blocks.notes, lines, roles) : blocks.notes.anchors;
  const cutter = new PartCutter(blocks.text);
  const boilerplate: Piece[] = [];
  const content: number[] = [];
  // The notes are in the order of their lines.
  for (let line = 0, anchor = 0, definition = 0; line < lines.count; line++) {
    const [start, end] = [lines.starts[line], lines.ends[line]];
    const fragment = anchor < anchors.length && anchors[anchor][0] === line ? anchors[anchor++] : undefined;
    const part = roles[line] & BOILERPLATE ? undefined : cutter.addLine(start, end, roles[line] === HEADING, fragment);
    if (part) content.push(line);
    else boilerplate.push({ start, end, isHeading: false, endsLine: true });
    for (; definition < definitions.length && definitions[definition][0] === line; definition++)
      part?.definitions.push(definitions[definition][1]);
  }
  const emphasis: string[] = [];
  for (const [line, text] of blocks.notes.emphasis)
    if (!(line < lines.count && roles[line] & BOILERPLATE)) emphasis.push(text);
  return { lines, content, parts: cutter.parts, emphasis, boilerplate };
}

function rolesOf(blocks: Blocks, lines: Lines, template: ReadonlySet<number>): Uint8Array {
  const roles = new Uint8Array(lines.count);
  for (let line = 0; line < lines.count; line++)
    roles[line] = (blocks.headingLevel(line) > 0 ? HEADING : 0) | (blocks.isBoilerplate(line) ? BOILERPLATE : 0);
  if (template.size === 0 || blocks.notes.isOwnerChosen) return roles;
  const exists = (line: number): boolean => line >= 0 && line < lines.count;
  const isRepeated = (line: number): boolean => exists(line) && template.has(hashText(lines.at(line)));
  // A date or a breadcrumb differs from page to page, and must not shield the menu behind it.
  const isSlot = (line: number, step: number): boolean =>
    !(roles[line] & HEADING) &&
    lines.at(line).length <= MAX_SLOT_LENGTH &&
    LINES_BEHIND_SLOT.every((distance) => isRepeated(line + distance * step));
  // A template lies around the content. What pages repeat amid their own text, such as an ingredient, is content.
  for (const step of [1, -1]) {
    for (let line = step > 0 ? 0 : lines.count - 1; exists(line); line += step) {
      if (roles[line] & BOILERPLATE || isRepeated(line)) roles[line] |= BOILERPLATE;
      else if (!isSlot(line, step)) break;
    }
  }
  return roles;
}

/** In a document that has pages, a section begins with each page and each heading, and a viewer opens it at its page. */
function pageAnchors({ pages = [], pageTurns }: Blocks['notes'], lines: Lines, roles: Uint8Array): Anchor[] {
  const anchors: Anchor[] = [];
  const turns = new Map(pageTurns);
  let heading: string | undefined;
  pages.forEach(([first, page], at) => {
    const end = pages.at(at + 1)?.[0] ?? lines.count;
    for (let line = first, isBegun = false; line < end; line++) {
      if (roles[line] & BOILERPLATE || (isBegun && roles[line] !== HEADING && !turns.has(line))) continue;
      if (roles[line] === HEADING) heading = lines.at(line);
      const turn = turns.get(line);
      const overleaf: Section | undefined = turn
        ? [turn, `page=${page + 1}`, heading ?? `Page ${page + 1}`]
        : undefined;
      anchors.push([line, `page=${page}`, heading ?? `Page ${page}`, overleaf]);
      isBegun = true;
    }
  });
  return anchors;
}

class PartCutter {
  readonly parts: Part[] = [];

  constructor(private readonly text: string) {}

  /** Gives the part in which the line begins. */
  addLine(lineStart: number, lineEnd: number, isHeading: boolean, anchor?: Anchor): Part {
    // A part is better begun at a section, which keeps a heading with its text.
    const first = this.partWithRoom(anchor === undefined ? PART_LENGTH : PART_LENGTH / 2);
    if (anchor !== undefined) {
      const [, fragment, heading = this.text.slice(lineStart, lineEnd)] = anchor;
      first.sections.push([first.length, fragment, clip(heading, MAX_HEADING_LENGTH)]);
    }
    const overleaf = anchor?.[3];
    for (let start = lineStart, part = first; ; part = this.partWithRoom(0)) {
      const end = lineEnd - start <= PART_LENGTH ? lineEnd : start + lengthOfPiece(this.text.slice(start, lineEnd));
      const endsLine = end === lineEnd;
      if (overleaf && lineStart + overleaf[0] >= start && lineStart + overleaf[0] < end)
        part.sections.push([
          part.length + lineStart + overleaf[0] - start,
          overleaf[1],
          clip(overleaf[2], MAX_HEADING_LENGTH),
        ]);
      part.pieces.push({ start, end, isHeading, endsLine });
      part.length += end - start + Number(endsLine);
      if (endsLine) return first;
      start = end;
    }
  }

  private partWithRoom(room: number): Part {
    const last = this.parts.at(-1);
    if (last && last.length < room) return last;
    const open = last?.sections.at(-1);
    const part: Part = { length: 0, sections: open ? [[-1, open[1], open[2]]] : [], pieces: [], definitions: [] };
    this.parts.push(part);
    return part;
  }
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
