import { Tag } from './tags.js';

const MAX_SHORT_NAME = 6;
const MAX_SHARED_TAGS = 500;

let shared: TagTable | undefined;

/** One Tag for each name, however a page spells it. */
export class TagTable {
  private readonly bySpelling = new Map<string, Tag>();
  private readonly byCode = new Map<number, Tag>();

  /** Pages are walked one at a time, so they share a table until one has filled it with names of its own. */
  static forNextPage(): TagTable {
    if (!shared || shared.bySpelling.size > MAX_SHARED_TAGS) shared = new TagTable();
    // A page that was refused has left its elements open.
    for (const { openAt } of shared.bySpelling.values()) if (openAt.length > 0) openAt.length = 0;
    return shared;
  }

  /** Most names are a few lower-case letters. Those are looked up as a number, with no string made. */
  at(html: string, start: number, end: number): Tag {
    let code = end - start <= MAX_SHORT_NAME ? 0 : -1;
    for (let at = start; at < end && code >= 0; at++) {
      const letter = html.charCodeAt(at) - 0x60;
      code = letter > 0 && letter <= 26 ? code * 32 + letter : -1;
    }
    if (code < 0) return this.named(html.slice(start, end));
    let tag = this.byCode.get(code);
    if (!tag) this.byCode.set(code, (tag = this.named(html.slice(start, end))));
    return tag;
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

/** A property key is the one shared copy of its string: quick to compare with a literal, and no slice of a page. */
const interned = (text: string): string => Object.keys({ [text]: 0 })[0];
