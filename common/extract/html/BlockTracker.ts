import { CONTINUES, Kind, MARKED, MAX_LEVEL, STARTS_TABLE } from '../../document/blockColumns.js';
import type { Attributes } from './Attributes.js';
import type { Tag } from './tags.js';

interface Table {
  /** The block number of its current row. */
  row: number;
  nextColumn: number;
  hasText: boolean;
  /** It holds a heading or another table, so it lays out the page and its cells are no data. */
  isLayout: boolean;
}

/** What an open element makes of the text inside it. */
interface Context {
  depth: number;
  outer?: Context;
  kind: number;
  /** The level of a heading, or the column of a cell. */
  level: number;
  /** The list is ordered, or the cell is a header. */
  isMarked: boolean;
  lists: number;
  table?: Table;
  /** Lines in a row with the same number here are one block. It is 0 where each line is its own. */
  block: number;
}

/** Follows the block elements of a page, and gives each line of its text a kind and a level. */
export class BlockTracker {
  readonly codes: number[] = [];
  readonly levels: number[] = [];
  private context: Context = { depth: -1, kind: Kind.paragraph, level: 0, isMarked: false, lists: 0, block: 0 };
  private blocks = 0;
  private lastBlock = 0;

  get inHeading(): boolean {
    return this.context.kind === Kind.heading;
  }

  get inTerm(): boolean {
    return this.context.kind === Kind.term;
  }

  get inCode(): boolean {
    return this.context.kind === Kind.code;
  }

  open(tag: Tag, attributes: Attributes, depth: number): void {
    if (this.inHeading) return;
    const { table } = this.context;
    if (tag.isHeading) {
      if (table) table.isLayout = true;
      this.enter(depth, Kind.heading).level = Number(tag.name[1]);
    } else if (this.inCode) {
      return;
    } else if (tag.name === 'pre' || tag.name === 'listing' || tag.name === 'xmp') {
      this.enter(depth, Kind.code).block = ++this.blocks;
    } else if (tag.name === 'table') {
      if (table) table.isLayout = true;
      const isLayout = attributes.lists('role', 'presentation');
      this.enter(depth, Kind.paragraph).table = { row: ++this.blocks, nextColumn: 0, hasText: false, isLayout };
    } else if (tag.isTablePart) {
      if (table && !table.isLayout) this.openTablePart(table, tag, attributes, depth);
    } else if (this.context.kind !== Kind.row || table?.isLayout) {
      this.openProse(tag, depth);
    }
  }

  close(depth: number): void {
    if (this.context.depth === depth) this.context = this.context.outer as Context;
  }

  endLine(): void {
    const { context } = this;
    const { table, isMarked, level, lists } = context;
    const kind = context.kind === Kind.row && table?.isLayout ? Kind.paragraph : context.kind;
    const block = kind === Kind.paragraph ? 0 : context.block;
    let code = kind | (isMarked ? MARKED : 0) | (block !== 0 && block === this.lastBlock ? CONTINUES : 0);
    if (kind === Kind.row && table && !table.hasText) {
      table.hasText = true;
      code |= STARTS_TABLE;
    }
    this.codes.push(code);
    this.levels.push(Math.min(kind === Kind.heading || kind === Kind.row ? level : lists, MAX_LEVEL));
    this.lastBlock = block;
    // Only the first paragraph of an item has its bullet.
    if (kind === Kind.item) context.kind = Kind.paragraph;
  }

  private openTablePart(table: Table, { name }: Tag, attributes: Attributes, depth: number): void {
    if (name === 'tr') [table.row, table.nextColumn] = [++this.blocks, 0];
    if (name !== 'td' && name !== 'th') return;
    const cell = this.enter(depth, Kind.row);
    cell.level = table.nextColumn;
    cell.isMarked = name === 'th';
    cell.block = table.row;
    table.nextColumn += Math.max(1, parseInt(attributes.get('colspan') ?? '') || 1);
  }

  private openProse({ name }: Tag, depth: number): void {
    if (name === 'li') {
      const item = this.enter(depth, Kind.item);
      item.lists ||= 1;
    } else if (name === 'ul' || name === 'ol' || name === 'menu') {
      const list = this.enter(depth, Kind.paragraph);
      list.lists++;
      list.isMarked = name === 'ol';
    } else if (name === 'dt') this.enter(depth, Kind.term);
    else if (name === 'dd') this.enter(depth, Kind.paragraph);
    else if (name === 'blockquote') this.enter(depth, Kind.quote);
  }

  private enter(depth: number, kind: number): Context {
    const outer = this.context;
    const { isMarked, lists, table } = outer;
    return (this.context = { depth, outer, kind, level: 0, isMarked, lists, table, block: 0 });
  }
}
