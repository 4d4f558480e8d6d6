import { Question } from '../vocabulary';
import { Name } from './attributeNames';
import { Attributes } from './Attributes';
import { IntList } from './IntList';
import { Tag, Trait } from './Tag';
import { BLOCKQUOTE, DD, DT, LI, LISTING, MENU, OL, PRE, TABLE, TD, TH, TR, UL, XMP } from './tags';

// The stored codes of lines, as common/document/blockColumns.ts explains them.
enum Kind {
  paragraph,
  heading,
  item,
  code,
  row,
  term,
  quote,
}
const CONTINUES = 8;
export const BOILERPLATE = 16;
const MARKED = 32;
const STARTS_TABLE = 64;
export const LINK = 128;
const MAX_LEVEL = 255;

class Table {
  nextColumn: i32 = 0;
  hasText: bool = false;

  constructor(
    /** The block number of its current row. */
    public row: i32,
    /** It holds a heading or another table, so it lays out the page and its cells are no data. */
    public isLayout: bool,
  ) {}
}

/** What an open element makes of the text inside it. */
class Context {
  depth: i32 = -1;
  kind: Kind = Kind.paragraph;
  /** The level of a heading, or the column of a cell. */
  level: i32 = 0;
  /** The list is ordered, or the cell is a header. */
  isMarked: bool = false;
  lists: i32 = 0;
  table: Table | null = null;
  /** Lines in a row with the same number here are one block. It is 0 where each line is its own. */
  block: i32 = 0;
  /** It is used again for each child. */
  inner: Context | null = null;

  constructor(readonly outer: Context | null) {}
}

/** Follows the block elements of a page, and gives each line of its text a kind and a level. */
export class BlockTracker {
  readonly codes: IntList = new IntList();
  readonly levels: IntList = new IntList();
  private context: Context = new Context(null);
  private blocks: i32 = 0;
  private lastBlock: i32 = 0;

  get inHeading(): bool {
    return this.context.kind === Kind.heading;
  }

  get inTerm(): bool {
    return this.context.kind === Kind.term;
  }

  get inCode(): bool {
    return this.context.kind === Kind.code;
  }

  open(tag: Tag, attributes: Attributes, depth: i32): void {
    if (this.inHeading) return;
    const table = this.context.table;
    if (tag.has(Trait.heading)) {
      if (table) table.isLayout = true;
      this.enter(depth, Kind.heading).level = tag.name.charCodeAt(1) & 0xf;
    } else if (this.inCode) {
      return;
    } else if (tag.is(PRE) || tag.is(LISTING) || tag.is(XMP)) {
      this.enter(depth, Kind.code).block = ++this.blocks;
    } else if (tag.is(TABLE)) {
      if (table) table.isLayout = true;
      const isLayout = attributes.says(Name.role, Question.isPresentation);
      this.enter(depth, Kind.paragraph).table = new Table(++this.blocks, isLayout);
    } else if (tag.has(Trait.tablePart)) {
      if (table && !table.isLayout) this.openTablePart(table, tag, attributes, depth);
    } else if (this.context.kind !== Kind.row || (table !== null && table.isLayout)) {
      this.openProse(tag, depth);
    }
  }

  close(depth: i32): void {
    if (this.context.depth === depth) this.context = this.context.outer as Context;
  }

  endLine(): void {
    const context = this.context;
    const table = context.table;
    const kind = context.kind === Kind.row && table !== null && table.isLayout ? Kind.paragraph : context.kind;
    const block = kind === Kind.paragraph ? 0 : context.block;
    let code = i32(kind) | (context.isMarked ? MARKED : 0) | (block !== 0 && block === this.lastBlock ? CONTINUES : 0);
    if (kind === Kind.row && table !== null && !table.hasText) {
      table.hasText = true;
      code |= STARTS_TABLE;
    }
    this.codes.push(code);
    this.levels.push(min(kind === Kind.heading || kind === Kind.row ? context.level : context.lists, MAX_LEVEL));
    this.lastBlock = block;
    // Only the first paragraph of an item has its bullet.
    if (kind === Kind.item) context.kind = Kind.paragraph;
  }

  mark(line: i32, bit: i32): void {
    this.codes.set(line, this.codes.get(line) | bit);
  }

  private openTablePart(table: Table, tag: Tag, attributes: Attributes, depth: i32): void {
    if (tag === TR) {
      table.row = ++this.blocks;
      table.nextColumn = 0;
    }
    if (tag !== TD && tag !== TH) return;
    const cell = this.enter(depth, Kind.row);
    cell.level = table.nextColumn;
    cell.isMarked = tag === TH;
    cell.block = table.row;
    table.nextColumn = min(table.nextColumn + max(1, attributes.ask(Name.colspan, Question.columnSpan)), MAX_LEVEL);
  }

  private openProse(tag: Tag, depth: i32): void {
    if (tag.is(LI)) {
      const item = this.enter(depth, Kind.item);
      item.lists = max(item.lists, 1);
    } else if (tag.is(UL) || tag.is(OL) || tag.is(MENU)) {
      const list = this.enter(depth, Kind.paragraph);
      list.lists++;
      list.isMarked = tag.is(OL);
    } else if (tag.is(DT)) this.enter(depth, Kind.term);
    else if (tag.is(DD)) this.enter(depth, Kind.paragraph);
    else if (tag.is(BLOCKQUOTE)) this.enter(depth, Kind.quote);
  }

  private enter(depth: i32, kind: Kind): Context {
    const outer = this.context;
    if (!outer.inner) outer.inner = new Context(outer);
    const context = outer.inner as Context;
    context.depth = depth;
    context.kind = kind;
    context.level = context.block = 0;
    context.isMarked = outer.isMarked;
    context.lists = outer.lists;
    context.table = outer.table;
    this.context = context;
    return context;
  }
}
