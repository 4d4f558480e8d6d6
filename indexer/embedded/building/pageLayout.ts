import { type Blocks, type DocumentUnits, hashText } from '../../../common/index.js';
import { Lines } from '../../support/Lines.js';
import { type Chunk, type Part, PartCutter, type Piece, type Section } from './PartCutter.js';

const MAX_SLOT_LENGTH = 80;
const LINES_BEHIND_SLOT = [1, 2, 3];
const LEAST_LINK_LINES = 3;
const MAX_ENTRY_LENGTH = 120;
const HEADING = 1;
const BOILERPLATE = 2;

/** Where a section begins. Without a heading, that line is its heading. Another may begin within it, on the next page. */
type Anchor = [line: number, fragment: string, heading?: string, overleaf?: Section];
const NO_ANCHOR: Partial<Anchor> = [];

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
  const linkLists = linkListLines(blocks, lines, roles);
  const code = blocks.codeLines();
  const cutter = new PartCutter(blocks.text);
  const boilerplate: Piece[] = [];
  const content: number[] = [];
  // The notes are in the order of their lines.
  for (let line = 0, anchor = 0, definition = 0; line < lines.count; line++) {
    const [start, end] = [lines.starts[line], lines.ends[line]];
    const [, fragment, heading, overleaf] =
      anchor < anchors.length && anchors[anchor][0] === line ? anchors[anchor++] : NO_ANCHOR;
    let chunk: Chunk | undefined;
    if (roles[line] & BOILERPLATE) boilerplate.push({ start, end, isHeading: false, endsLine: true });
    else {
      content.push(line);
      const [headingLevel, isInLinkList] = [blocks.headingLevel(line), linkLists[line] === 1];
      chunk = cutter.addLine({
        start,
        end,
        headingLevel,
        fragment,
        heading,
        overleaf,
        isInLinkList,
        codeLines: code.get(line),
      });
    }
    for (; definition < definitions.length && definitions[definition][0] === line; definition++)
      chunk?.definitions.push(definitions[definition][1]);
  }
  const emphasis: string[] = [];
  for (const [line, text] of blocks.notes.emphasis)
    if (!(line < lines.count && roles[line] & BOILERPLATE)) emphasis.push(text);
  return { lines, content, parts: cutter.parts, emphasis, boilerplate };
}

/** Marks each run of lines that are just links or the page's own headings, as a table of contents is. */
function linkListLines(blocks: Blocks, lines: Lines, roles: Uint8Array): Uint8Array {
  const marks = new Uint8Array(lines.count);
  const headings = new Set<string>();
  for (let line = 0; line < lines.count; line++) if (roles[line] === HEADING) headings.add(lines.at(line));
  const mayBeHeading = (line: number): boolean =>
    headings.size >= LEAST_LINK_LINES && lines.ends[line] - lines.starts[line] <= MAX_ENTRY_LENGTH;
  const isEntry = (line: number): boolean =>
    roles[line] === 0 &&
    !blocks.isCell(line) &&
    (blocks.isLink(line) || (mayBeHeading(line) && headings.has(lines.at(line))));
  for (let first = 0, end = 0; first < lines.count; first = ++end) {
    while (end < lines.count && isEntry(end)) end++;
    if (end - first >= LEAST_LINK_LINES) marks.fill(1, first, end);
  }
  return marks;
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
