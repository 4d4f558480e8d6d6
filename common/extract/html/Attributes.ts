import { decodeHTMLAttribute } from 'entities/decode';

/** The attributes of a start tag. Few are ever asked for, so they are kept as offsets in its text. */
export class Attributes {
  /** `offsets` has four numbers for each: start and end of the name, and of the value. `text` begins at the first. */
  constructor(
    private readonly text: string,
    private readonly offsets: Int32Array,
  ) {}

  get isEmpty(): boolean {
    return this.offsets.length === 0;
  }

  /** `name` is in lower case. As in a browser, the first of several counts. */
  get(name: string): string | undefined {
    const { offsets } = this;
    const at = this.indexOf(name);
    if (at < 0) return undefined;
    const value = this.text.slice(offsets[at + 2] - offsets[0], offsets[at + 3] - offsets[0]);
    return value.includes('&') ? decodeHTMLAttribute(value) : value;
  }

  has(name: string): boolean {
    return this.indexOf(name) >= 0;
  }

  /** A keyword attribute such as `type`; empty when absent. */
  keyword(name: string): string {
    return keywordOf(this.get(name) ?? '');
  }

  /** Whether a list attribute such as `rel` holds the given lower-case word. */
  lists(name: string, word: string): boolean {
    return listsWord(this.get(name) ?? '', word);
  }

  private indexOf(name: string): number {
    const { offsets } = this;
    for (let at = 0; at < offsets.length; at += 4)
      if (offsets[at + 1] - offsets[at] === name.length && this.spells(offsets[at] - offsets[0], name)) return at;
    return -1;
  }

  private spells(start: number, name: string): boolean {
    for (let i = 0; i < name.length; i++)
      if ((this.text.charCodeAt(start + i) | 0x20) !== name.charCodeAt(i)) return false;
    return true;
  }
}

export const keywordOf = (value: string): string => value.trim().toLowerCase();

export function listsWord(value: string, word: string): boolean {
  const words = value.toLowerCase();
  return words.includes(word) && words.split(/[\s,]+/).includes(word);
}
