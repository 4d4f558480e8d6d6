import type { Block } from '../../document/Block.js';
import type { Link } from '../../document/Document.js';
import { TextBudget } from '../limits.js';

const MAX_EMPTY_COLUMNS = 64;

export interface Paragraph {
  text: string;
  /** Of a heading. 0 is the document's title. */
  level?: number;
  /** Of a list item. */
  depth?: number;
}

interface Table {
  rows: number;
  cells: string[];
}

/** Turns the paragraphs, tables and links of an office format into blocks. A paragraph may hold others, as notes. */
export class BlockWriter {
  readonly blocks: Block[] = [];
  readonly links: Link[] = [];
  /** The first paragraph that is styled as the title. */
  title?: string;
  isBoilerplate = false;
  private readonly budget = new TextBudget();
  private readonly paragraphs: Paragraph[] = [];
  private readonly tables: Table[] = [];
  /** Blocks that come after the paragraph which holds them. */
  private inner: Block[] = [];
  private link?: Link;

  get paragraph(): Paragraph | undefined {
    return this.paragraphs.at(-1);
  }

  openParagraph(style?: Omit<Paragraph, 'text'>): void {
    this.paragraphs.push({ text: '', ...style });
  }

  write(text: string): void {
    const { paragraph, link } = this;
    if (!paragraph) return;
    this.budget.spend(text.length, 0);
    paragraph.text += text;
    if (link) link.text += text;
  }

  closeParagraph(): void {
    const { text = '', level, depth } = this.paragraphs.pop() ?? {};
    const cells = this.tables.at(-1)?.cells;
    if (text.trim() !== '') {
      this.budget.spend(0);
      if (level === 0) this.title ??= text;
      if (cells?.length) cells[cells.length - 1] += cells[cells.length - 1] ? ` ${text}` : text;
      else if (level !== undefined) this.add({ kind: 'heading', text, level: Math.min(Math.max(level, 1), 6) });
      else this.add(depth ? { kind: 'item', text, depth, isOrdered: false } : { kind: 'paragraph', text });
    }
    if (this.paragraphs.length > 0 || this.inner.length === 0) return;
    for (const block of this.inner) this.blocks.push(block);
    this.inner = [];
  }

  writeParagraph(text: string, level?: number): void {
    this.openParagraph({ level });
    this.write(text);
    this.closeParagraph();
  }

  /** Text that is written until the link is closed, or another is opened, is its text. */
  openLink(url: string | undefined): void {
    this.link = url === undefined || url.startsWith('#') ? undefined : { url, text: '' };
    if (this.link) this.links.push(this.link);
  }

  closeLink(): void {
    this.link = undefined;
  }

  openTable(): void {
    this.tables.push({ rows: 0, cells: [] });
  }

  /** `column` counts from 0, in a format that leaves empty cells out. */
  openCell(column = 0): void {
    const cells = this.tables.at(-1)?.cells;
    if (!cells || (cells.length >= MAX_EMPTY_COLUMNS && cells.at(-1) === '')) return;
    do cells.push('');
    while (cells.length <= Math.min(column, MAX_EMPTY_COLUMNS));
  }

  closeRow(): void {
    const table = this.tables.at(-1);
    if (!table) return;
    const { cells } = table;
    table.cells = [];
    while (cells.at(-1) === '') cells.pop();
    if (cells.length === 0) return;
    const isFirst = table.rows++ === 0;
    this.add({ kind: 'row', cells, isHeader: isFirst, startsTable: isFirst });
  }

  closeTable(): void {
    this.tables.pop();
  }

  private add(block: Block): void {
    if (this.isBoilerplate) block.isBoilerplate = true;
    (this.paragraphs.length > 0 ? this.inner : this.blocks).push(block);
  }
}
