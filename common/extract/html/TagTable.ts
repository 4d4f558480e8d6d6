import { interned, Tag } from './tags.js';

const MAX_SHORT_NAME = 6;
const SLOTS = 512;
const MAX_SHARED_TAGS = 600;

let shared: TagTable | undefined;

/** One Tag for each name, however a page spells it. */
export class TagTable {
  private readonly bySpelling = new Map<string, Tag>();
  /** The short name that was last seen in each slot, as a number, and its tag. */
  private readonly codes = new Int32Array(SLOTS).fill(-1);
  private readonly bySlot = new Array<Tag>(SLOTS).fill(new Tag(''));
  private readonly groups = new Map<readonly string[], Tag[]>();

  /** Pages are walked one at a time, so they share a table until one has filled it with names of its own. */
  static forNextPage(): TagTable {
    if (!shared || shared.bySpelling.size > MAX_SHARED_TAGS) shared = new TagTable();
    // A page that was refused has left its elements open.
    for (const tag of shared.bySpelling.values()) tag.openAt = -1;
    return shared;
  }

  /** Most names are a few lower-case letters. Those are looked up as a number, with no string made. */
  at(html: string, units: Uint16Array, start: number, end: number): Tag {
    let code = end - start <= MAX_SHORT_NAME ? 0 : -1;
    for (let at = start; at < end && code >= 0; at++) {
      const letter = units[at] - 0x60;
      code = letter > 0 && letter <= 26 ? code * 32 + letter : -1;
    }
    if (code < 0) return this.named(html.slice(start, end));
    const slot = (Math.imul(code, 0x9e3779b1) >>> 20) % SLOTS;
    if (this.codes[slot] !== code) {
      this.codes[slot] = code;
      this.bySlot[slot] = this.named(html.slice(start, end));
    }
    return this.bySlot[slot];
  }

  /** The depth of the innermost open element with any of these names, or -1. */
  innermost(names: readonly string[]): number {
    let tags = this.groups.get(names);
    if (!tags) this.groups.set(names, (tags = names.map((name) => this.named(name))));
    let depth = -1;
    for (const { openAt } of tags) if (openAt > depth) depth = openAt;
    return depth;
  }

  named(spelling: string): Tag {
    let tag = this.bySpelling.get(spelling);
    if (!tag) {
      const name = spelling.toLowerCase();
      tag = name === spelling ? new Tag(interned(name)) : this.named(name);
      this.bySpelling.set(interned(spelling), tag);
    }
    return tag;
  }
}
