import { clip, hashText, type LineNote, type PageContent, Tokenizer } from '../../common/index.js';
import type { Passage } from '../format/storedPage.js';

const PART_LENGTH = 6000;
const MAX_HEADING_LENGTH = 120;
const MAX_SLOT_LENGTH = 80;
const LINES_BEHIND_SLOT = [1, 2, 3];
const PERMALINK_SIGN = /(?<=.)(?: ?[¶🔗\uf0c1]| [§#])$/u;
const BREAKS = [/(?<=[.!?]) |[。！？]/, /[ ,;，、]/];

/** A line, or a piece of a long one. */
export interface Piece {
  text: string;
  isHeading: boolean;
  endsLine: boolean;
}

export interface Part extends Passage {
  pieces: Piece[];
  definitions: string[];
}

export interface PageLayout {
  parts: Part[];
  emphasis: string[];
  furniture: string[];
}

/** Without the sign that many sites put after a heading as a link to it. */
export function linesOf({ text, anchors }: PageContent): string[] {
  const lines = text === '' ? [] : text.split('\n');
  for (const [line] of anchors) lines[line] = lines[line].replace(PERMALINK_SIGN, '');
  return lines;
}

/** Sets a page's furniture aside, and cuts the rest into parts of a few kilobytes. `template` holds hashes of lines. */
export function layOut(content: PageContent, template: ReadonlySet<number>): PageLayout {
  const lines = linesOf(content);
  const isFurniture = new Set(content.furniture);
  const headings = new Set(content.headings);
  if (template.size > 0 && !content.isOwnerChosen) {
    const isRepeated = (number: number): boolean => number in lines && template.has(hashText(lines[number]));
    // A date or a breadcrumb differs from page to page, and must not shield the menu behind it.
    const isSlot = (number: number, step: number): boolean =>
      !headings.has(number) &&
      lines[number].length <= MAX_SLOT_LENGTH &&
      LINES_BEHIND_SLOT.every((distance) => isRepeated(number + distance * step));
    // A template lies around the content. What pages repeat amid their own text, such as an ingredient, is content.
    for (const step of [1, -1]) {
      for (let number = step > 0 ? 0 : lines.length - 1; number in lines; number += step) {
        if (isRepeated(number)) isFurniture.add(number);
        else if (!isFurniture.has(number) && !isSlot(number, step)) break;
      }
    }
  }
  const anchors = new Map(content.anchors);
  const definitions = byLine(content.definitions);
  const parts = new PartCutter();
  const furniture: string[] = [];
  lines.forEach((line, number) => {
    const anchor = anchors.get(number);
    if (isFurniture.has(number)) furniture.push(line);
    else parts.addLine(line, headings.has(number), anchor, definitions.get(number));
  });
  const emphasis = content.emphasis.filter(([line]) => !isFurniture.has(line)).map(([, text]) => text);
  return { parts: parts.parts, emphasis, furniture };
}

function byLine(notes: LineNote[]): Map<number, string[]> {
  const grouped = new Map<number, string[]>();
  for (const [line, text] of notes) {
    if (!grouped.get(line)?.push(text)) grouped.set(line, [text]);
  }
  return grouped;
}

/** A long line is cut at the best break that comes soon, since a phrase that spans the cut gets no highlight. */
function endOfPiece(line: string, start: number): number {
  if (line.length - start <= PART_LENGTH) return line.length;
  const from = start + PART_LENGTH;
  const ahead = line.slice(from, from + PART_LENGTH);
  const cut = BREAKS.map((pattern) => ahead.search(pattern)).find((at) => at >= 0);
  if (cut !== undefined) return from + cut + 1;
  for (const tokenizer = new Tokenizer(line.slice(start, from + PART_LENGTH)); tokenizer.next();) {
    if (tokenizer.start >= PART_LENGTH) return start + tokenizer.start;
  }
  return line.length;
}

class PartCutter {
  readonly parts: Part[] = [];

  addLine(line: string, isHeading: boolean, anchor?: string, definitions: string[] = []): void {
    // A part is better begun at a section, which keeps a heading with its text.
    const first = this.partWithRoom(anchor === undefined ? PART_LENGTH : PART_LENGTH / 2);
    if (anchor !== undefined) {
      first.sections.push([first.text.length, anchor, clip(line, MAX_HEADING_LENGTH)]);
    }
    for (const definition of definitions) first.definitions.push(definition);
    for (let start = 0, part = first; ; part = this.partWithRoom(0)) {
      const end = endOfPiece(line, start);
      const piece = { text: line.slice(start, end), isHeading, endsLine: end === line.length };
      part.pieces.push(piece);
      part.text += piece.endsLine ? `${piece.text}\n` : piece.text;
      if (piece.endsLine) return;
      start = end;
    }
  }

  private partWithRoom(room: number): Part {
    const last = this.parts.at(-1);
    if (last && last.text.length < room) return last;
    const open = last?.sections.at(-1);
    const part: Part = { text: '', sections: open ? [[-1, open[1], open[2]]] : [], pieces: [], definitions: [] };
    this.parts.push(part);
    return part;
  }
}
