import type { TextSketch } from './TextSketch.js';

const SLOT_BITS = 20;
const LEAST_SHARE = 0.25;
const WORDS_OF_A_REMARK = 5;
const WORDS_OF_PROSE = 12;
const WORDS_OF_A_PARAGRAPH = 60;

/** How much a page adds to its site. A `trace` is a few words, or known words in a new title, and a `name` a new word in a title or heading. */
export type Novelty = 'none' | 'trace' | 'some' | 'name' | 'much';

/**
 * The text that this crawler has met lately, in a fixed 4 MB. What it has forgotten, or met before a restart, looks
 * new, which costs requests and never a page.
 */
export class SeenText {
  private readonly slots = new Int32Array(2 ** SLOT_BITS);

  /** Says what is new in a page, and remembers it. */
  add({ bareTitle, title, names, passages }: TextSketch): Novelty {
    let hasNewName = false;
    for (const name of names) hasNewName = this.note(name) || hasNewName;
    const hasNewTitle = this.noteBoth(title, bareTitle);
    let words = 0;
    let newWords = 0;
    for (let at = 0; at < passages.length; at += 3) {
      const count = passages[at + 2];
      const isNew = this.noteBoth(passages[at], passages[at + 1]);
      if (isNew) newWords += Math.abs(count);
      // Known links are mostly menus, which would dwarf a short page.
      if (isNew || count > 0) words += Math.abs(count);
    }
    const isFairShare = newWords >= words * LEAST_SHARE;
    if (newWords >= (isFairShare ? WORDS_OF_PROSE : WORDS_OF_A_PARAGRAPH)) return 'much';
    if (hasNewName) return 'name';
    if (isFairShare && newWords >= WORDS_OF_A_REMARK) return 'some';
    return hasNewTitle || newWords > 0 ? 'trace' : 'none';
  }

  /** A text is old if it has been met as it is, or but for the echo of an address. */
  private noteBoth(full: number, bare: number): boolean {
    const isNew = this.note(full);
    return full === bare ? isNew : this.note(bare) && isNew;
  }

  private note(hash: number): boolean {
    const slot = Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
    const isNew = this.slots[slot] !== hash;
    this.slots[slot] = hash;
    return isNew;
  }
}
