import { IntList } from './IntList';
import { OpenElements } from './OpenElements';
import { innermost, Tag } from './Tag';
import { COLGROUP, list, TABLE, TABLE_SCOPE, TBODY, TD, TEMPLATES, TH, TR } from './tags';

const AROUND_ROW = TABLE_SCOPE.concat(list('tbody tfoot thead'));
const AROUND_CELL = AROUND_ROW.concat([TR]);
const CELLS = list('td th');
const CONTAINERS = list('td th caption');

/** What the tags of a table close. Text that strays between its cells stays in place, where a browser moves it up. */
export class TableRules {
  /** The depths of the tables that are in a body whose start tag was left out, the innermost last. */
  private readonly impliedBodies: IntList = new IntList();

  constructor(private readonly elements: OpenElements) {}

  /** The innermost table has no open cell. */
  get isBetweenCells(): bool {
    return this.table >= 0 && this.table > innermost(CONTAINERS);
  }

  /** The depth of the innermost table, or -1. One outside the current template does not count. */
  private get table(): i32 {
    return TABLE.openAt > innermost(TEMPLATES) ? TABLE.openAt : -1;
  }

  /** False for a part that can hold no text: a group of columns, or one with no table around it. */
  makeRoomFor(tag: Tag): bool {
    if (tag === TABLE) {
      if (this.isBetweenCells) this.elements.close(tag.openAt);
      // Forgets the tables that have closed.
      this.endImpliedBodies(tag.openAt + 1);
      return true;
    }
    const table = this.table;
    if (table < 0) return false;
    const around = tag === TD || tag === TH ? AROUND_CELL : tag === TR ? AROUND_ROW : TABLE_SCOPE;
    const parent = innermost(around);
    this.elements.closeInside(parent);
    if (parent === table) {
      this.endImpliedBodies(table);
      if (around !== TABLE_SCOPE) this.impliedBodies.push(table);
    }
    return tag !== COLGROUP;
  }

  endTag(tag: Tag): void {
    const elements = this.elements;
    const table = this.table;
    if (table < 0) return;
    if (tag.openAt >= table) return elements.close(tag.openAt);
    // A row or a body whose start tag was left out is open all the same.
    if (tag === TR && innermost(CELLS) > table) elements.closeInside(innermost(AROUND_ROW));
    if (tag === TBODY && this.endImpliedBodies(table)) elements.closeInside(table);
  }

  /** Those of the tables from a depth on. Gives whether the table at that depth had one. */
  private endImpliedBodies(depth: i32): bool {
    const depths = this.impliedBodies;
    let outermost = -1;
    while (depths.length > 0 && depths.get(depths.length - 1) >= depth) outermost = depths.get(--depths.length);
    return outermost === depth;
  }
}
