import type { Block } from './Block.js';
import {
  type BlockColumns,
  BOILERPLATE,
  CONTINUES,
  Kind,
  KIND_MASK,
  KINDS,
  type LineNotes,
  LINK,
  MARKED,
  MAX_LEVEL,
  STARTS_TABLE,
  VERBATIM_END,
} from './blockColumns.js';
import { tidiedLineStarts, tidy, tidyCode } from './whitespace.js';

/** The text of a document. Iterate it for whole blocks. What must be fast reads `text` and asks about its lines. */
export class Blocks implements Iterable<Block> {
  constructor(readonly columns: BlockColumns) {}

  /** Tidies their white space, and leaves out those with no text. */
  static from(blocks: Iterable<Block>): Blocks {
    const lines: string[] = [];
    const [codes, levels]: number[][] = [[], []];
    const notes: LineNotes = { anchors: [], definitions: [], emphasis: [] };
    let verbatim = '';
    for (const block of blocks) {
      const first = lines.length;
      for (const [column, text] of (block.kind === 'row' ? block.cells : [block.text]).map(tidy).entries()) {
        if (text === '') continue;
        codes.push(codeOf(block) | (lines.length > first ? CONTINUES : 0));
        const level = block.kind === 'row' ? column : block.kind === 'heading' ? block.level : (block.depth ?? 0);
        levels.push(Math.min(level, MAX_LEVEL));
        lines.push(text);
      }
      if (lines.length === first) continue;
      if (block.kind === 'code') verbatim += tidyCode(block.text) + VERBATIM_END;
      if (block.anchor) notes.anchors.push([first, block.anchor]);
      if (block.page && block.page !== notes.pages?.at(-1)?.[1]) (notes.pages ??= []).push([first, block.page]);
      if (block.pageTurn) (notes.pageTurns ??= []).push([first, block.pageTurn]);
    }
    return new Blocks({
      text: lines.join('\n'),
      codes: Uint8Array.from(codes),
      levels: Uint8Array.from(levels),
      verbatim: Buffer.from(verbatim),
      notes,
    });
  }

  /** All of it, boilerplate included: a line for each block or cell, with single spaces inside. */
  get text(): string {
    return this.columns.text;
  }

  get notes(): LineNotes {
    return this.columns.notes;
  }

  get lineCount(): number {
    return this.columns.codes.length;
  }

  /** 0 for a line that is no heading. */
  headingLevel(line: number): number {
    const { codes, levels } = this.columns;
    return (codes[line] & KIND_MASK) === Kind.heading ? levels[line] : 0;
  }

  isBoilerplate(line: number): boolean {
    return (this.columns.codes[line] & BOILERPLATE) !== 0;
  }

  isLink(line: number): boolean {
    return (this.columns.codes[line] & LINK) !== 0;
  }

  isCell(line: number): boolean {
    return (this.columns.codes[line] & KIND_MASK) === Kind.row;
  }

  /** For each line of `text` that is code: where the later lines of its source start in it. */
  codeLines(): Map<number, number[]> {
    const { codes, verbatim } = this.columns;
    const byLine = new Map<number, number[]>();
    if (verbatim.length === 0) return byLine;
    const sources = new TextDecoder().decode(verbatim).split(VERBATIM_END);
    for (let line = 0; line < codes.length; line++)
      if ((codes[line] & KIND_MASK) === Kind.code) byLine.set(line, tidiedLineStarts(sources[byLine.size]));
    return byLine;
  }

  /** The first of the highest headings in the content. One of level 1 among the boilerplate beats only lower ones. */
  mainHeading(): string {
    let best = { line: -1, rank: Infinity };
    for (let line = 0; line < this.lineCount; line++) {
      const level = this.headingLevel(line) || Infinity;
      const rank = !this.isBoilerplate(line) ? level : level === 1 ? 1.5 : Infinity;
      if (rank < best.rank) best = { line, rank };
    }
    return this.text.split('\n', best.line + 1).at(-1) ?? '';
  }

  *[Symbol.iterator](): Generator<Block> {
    const { text, codes, levels, verbatim, notes } = this.columns;
    const lines = text.split('\n');
    const sources = new TextDecoder().decode(verbatim).split(VERBATIM_END);
    const [anchors, pages, pageTurns] = [new Map(notes.anchors), new Map(notes.pages), new Map(notes.pageTurns)];
    for (let first = 0, end = 1, source = 0, page; first < codes.length; first = end++) {
      while (codes[end] & CONTINUES) end++;
      const isCode = (codes[first] & KIND_MASK) === Kind.code;
      const texts = isCode ? sources.slice(source, (source += end - first)) : lines.slice(first, end);
      const block = blockOf(texts, codes.subarray(first, end), levels.subarray(first, end));
      page = pages.get(first) ?? page;
      if (page !== undefined) block.page = page;
      if (pageTurns.has(first)) block.pageTurn = pageTurns.get(first);
      if (anchors.has(first)) block.anchor = anchors.get(first);
      if (this.isBoilerplate(first)) block.isBoilerplate = true;
      yield block;
    }
  }
}

function codeOf(block: Block): number {
  const isMarked = block.kind === 'row' ? block.isHeader : block.kind === 'item' && block.isOrdered;
  const startsTable = block.kind === 'row' && block.startsTable;
  return (
    Kind[block.kind] |
    (isMarked ? MARKED : 0) |
    (startsTable ? STARTS_TABLE : 0) |
    (block.isBoilerplate ? BOILERPLATE : 0)
  );
}

function blockOf(texts: string[], codes: Uint8Array, levels: Uint8Array): Block {
  const [kind, text, level] = [KINDS[codes[0] & KIND_MASK], texts[0], levels[0]];
  const isMarked = codes.every((code) => code & MARKED);
  const inLists = level > 0 && { depth: level };
  switch (kind) {
    case 'heading':
      return { kind, text, level };
    case 'item':
      return { kind, text, depth: level, isOrdered: isMarked };
    case 'code':
      return { kind, text: joinCode(texts), ...inLists };
    case 'row':
      return { kind, cells: cellsOf(texts, levels), isHeader: isMarked, startsTable: (codes[0] & STARTS_TABLE) !== 0 };
    default:
      return { kind, text, ...inLists };
  }
}

/** Some highlighters wrap each line in an element, with or without a line break between them. */
function joinCode(pieces: string[]): string {
  const isBroken = (at: number): boolean => at === 0 || pieces[at - 1].endsWith('\n') || pieces[at].startsWith('\n');
  const code = pieces.map((piece, at) => (isBroken(at) ? piece : `\n${piece}`)).join('');
  const blankStart = code.slice(0, code.length - code.trimStart().length);
  return code.slice(blankStart.lastIndexOf('\n') + 1).trimEnd();
}

/** An empty cell has no line, and a cell of several paragraphs has several. */
function cellsOf(texts: string[], columns: Uint8Array): string[] {
  const cells = new Array<string>(columns[columns.length - 1] + 1).fill('');
  columns.forEach((column, at) => (cells[column] = cells[column] ? `${cells[column]} ${texts[at]}` : texts[at]));
  return cells;
}
