import { decodeHTMLAttribute } from 'entities/decode';

/** The attributes of the start tag being visited. They are kept as offsets, since most are never asked for. */
export class Attributes {
  /** Four numbers for each: start and end of the name, start and end of the value. */
  private readonly offsets: number[] = [];
  private end = 0;
  /** A bit for the first letter of each name, by which most questions are answered at once. */
  private initials = 0;

  /** `units` are those of `html`. */
  constructor(
    private readonly html: string,
    private readonly units: Uint16Array,
  ) {}

  get isEmpty(): boolean {
    return this.end === 0;
  }

  /** `name` is in lower case. As in a browser, the first of several counts. */
  get(name: string): string | undefined {
    const at = this.indexOf(name);
    if (at < 0) return undefined;
    const value = this.html.slice(this.offsets[at + 2], this.offsets[at + 3]);
    return value.includes('&') ? decodeHTMLAttribute(value) : value;
  }

  has(name: string): boolean {
    return this.indexOf(name) >= 0;
  }

  /** As it is written, with no string made. */
  startsWith(name: string, character: string): boolean {
    const at = this.indexOf(name);
    return (
      at >= 0 &&
      this.offsets[at + 3] > this.offsets[at + 2] &&
      this.units[this.offsets[at + 2]] === character.charCodeAt(0)
    );
  }

  /** Of the value as it is written, with no string made. It is 0 for none. */
  hashOf(name: string): number {
    const at = this.indexOf(name);
    if (at < 0) return 0;
    const { units } = this;
    let hash = 0;
    for (let i = this.offsets[at + 2], end = this.offsets[at + 3]; i < end; i++)
      hash = Math.imul(hash ^ units[i], 0x9e3779b1) ^ (hash >>> 15);
    return hash;
  }

  /** A keyword attribute such as `type`, trimmed and in lower case; empty when absent. */
  keyword(name: string): string {
    return this.get(name)?.trim().toLowerCase() ?? '';
  }

  /** Whether a list attribute such as `rel` holds the given lower-case word. */
  lists(name: string, word: string): boolean {
    return (
      this.get(name)
        ?.toLowerCase()
        .split(/[\s,]+/)
        .includes(word) ?? false
    );
  }

  clear(): void {
    this.end = this.initials = 0;
  }

  addName(start: number, end: number, initial: number): void {
    this.initials |= 1 << initial;
    this.offsets[this.end++] = start;
    this.offsets[this.end++] = end;
    this.offsets[this.end++] = 0;
    this.offsets[this.end++] = 0;
  }

  setLastValue(start: number, end: number): void {
    this.offsets[this.end - 2] = start;
    this.offsets[this.end - 1] = end;
  }

  private indexOf(name: string): number {
    const { offsets } = this;
    const end = this.initials & (1 << name.charCodeAt(0)) ? this.end : 0;
    for (let at = 0; at < end; at += 4) {
      if (offsets[at + 1] - offsets[at] === name.length && this.spells(offsets[at], name)) return at;
    }
    return -1;
  }

  private spells(start: number, name: string): boolean {
    for (let i = 0; i < name.length; i++) {
      if ((this.units[start + i] | 0x20) !== name.charCodeAt(i)) return false;
    }
    return true;
  }
}
