import { decodeHTMLAttribute } from 'entities/decode';

/** The attributes of the start tag being visited. They are kept as offsets, since most are never asked for. */
export class Attributes {
  /** Four numbers for each: start and end of the name, start and end of the value. */
  private readonly offsets: number[] = [];
  private end = 0;

  constructor(private readonly html: string) {}

  get isEmpty(): boolean {
    return this.end === 0;
  }

  /** `name` is in lower case. As in a browser, the first of several counts. */
  get(name: string): string | undefined {
    const { html, offsets } = this;
    for (let i = 0; i < this.end; i += 4) {
      if (offsets[i + 1] - offsets[i] !== name.length || !this.spells(offsets[i], name)) continue;
      const value = html.slice(offsets[i + 2], offsets[i + 3]);
      return value.includes('&') ? decodeHTMLAttribute(value) : value;
    }
    return undefined;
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
    this.end = 0;
  }

  addName(start: number, end: number): void {
    this.offsets[this.end++] = start;
    this.offsets[this.end++] = end;
    this.offsets[this.end++] = 0;
    this.offsets[this.end++] = 0;
  }

  setLastValue(start: number, end: number): void {
    this.offsets[this.end - 2] = start;
    this.offsets[this.end - 1] = end;
  }

  private spells(start: number, name: string): boolean {
    for (let i = 0; i < name.length; i++) {
      if ((this.html.charCodeAt(start + i) | 0x20) !== name.charCodeAt(i)) return false;
    }
    return true;
  }
}
