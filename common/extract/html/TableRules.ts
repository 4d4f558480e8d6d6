import type { OpenElements } from './OpenElements.js';
import { type Tag, TABLE_SCOPE, TEMPLATES } from './tags.js';
import type { TagTable } from './TagTable.js';

const SECTIONS = ['tbody', 'tfoot', 'thead'];
const AROUND_ROW = [...TABLE_SCOPE, ...SECTIONS];
const AROUND_CELL = [...AROUND_ROW, 'tr'];
const CELLS = ['td', 'th'];
const CONTAINERS = [...CELLS, 'caption'];

/** What the tags of a table close. Text that strays between its cells stays in place, where a browser moves it up. */
export class TableRules {
  /** By the depth of a table: whether it is in a body whose start tag was left out. */
  private readonly hasImpliedBody: boolean[] = [];

  constructor(
    private readonly elements: OpenElements,
    private readonly tags: TagTable,
  ) {}

  /** The innermost table has no open cell. */
  get isBetweenCells(): boolean {
    return this.table >= 0 && this.table > this.tags.innermost(CONTAINERS);
  }

  /** The depth of the innermost table, or -1. One outside the current template does not count. */
  private get table(): number {
    const depth = this.tags.innermost(TABLE_SCOPE);
    return depth > this.tags.innermost(TEMPLATES) ? depth : -1;
  }

  /** False for a part that can hold no text: a group of columns, or one with no table around it. */
  makeRoomFor(tag: Tag): boolean {
    const { name } = tag;
    if (name === 'table') {
      if (this.isBetweenCells) this.elements.close(tag.openAt);
      // Forgets the tables that have closed.
      this.hasImpliedBody.length = Math.min(this.hasImpliedBody.length, tag.openAt + 1);
      return true;
    }
    const { table } = this;
    if (table < 0) return false;
    const around = name === 'td' || name === 'th' ? AROUND_CELL : name === 'tr' ? AROUND_ROW : TABLE_SCOPE;
    const parent = this.tags.innermost(around);
    this.elements.closeInside(parent);
    if (parent === table) this.hasImpliedBody[table] = around !== TABLE_SCOPE;
    return name !== 'colgroup';
  }

  endTag(tag: Tag): void {
    const { elements, tags, table } = this;
    if (table < 0) return;
    if (tag.openAt >= table) return elements.close(tag.openAt);
    // A row or a body whose start tag was left out is open all the same.
    if (tag.name === 'tr' && tags.innermost(CELLS) > table) elements.closeInside(tags.innermost(AROUND_ROW));
    if (tag.name !== 'tbody' || !this.hasImpliedBody[table]) return;
    this.hasImpliedBody[table] = false;
    elements.closeInside(table);
  }
}
