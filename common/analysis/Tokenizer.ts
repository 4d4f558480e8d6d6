import { CharacterKind, characterKind } from './characters.js';

const { Word, Mark, Unspaced } = CharacterKind;

/** A longer token is known by its first code units, in pages and queries alike. */
export const MAX_TOKEN_LENGTH = 128;
/** How far the tokenizer may look past the end of a text. */
const PADDING = 2;

const isDigit = (code: number): boolean => (code >= 0x30 && code <= 0x39) || (code >= 0xff10 && code <= 0xff19);
const isDot = (code: number): boolean => code === 0x2e || code === 0xff0e;
const isPlus = (code: number): boolean => code === 0x2b || code === 0xff0b;
const isSharp = (code: number): boolean => code === 0x23 || code === 0xff03;

/** Steps through the tokens of a text without making a string of any. `3.10.2`, `a_b`, `C++` and `C#` are one each. */
export class Tokenizer {
  start = 0;
  end = 0;
  isUnspaced = false;
  /** This token and the one before it are both unspaced, with at most one space between them. */
  continuesRun = false;

  /** The text as code units, which hot loops read faster than a string of unknown make. Zeros follow it. */
  units = new Uint16Array(0);
  private bytes = Buffer.alloc(0);
  private text = '';

  constructor(text = '') {
    this.reset(text);
  }

  /** Turns to another text. */
  reset(text: string): void {
    if (text.length + PADDING > this.units.length) {
      this.units = new Uint16Array(Math.max(text.length + PADDING, this.units.length * 2));
      this.bytes = Buffer.from(this.units.buffer);
    }
    this.bytes.write(text, 'utf16le');
    for (let at = text.length; at < text.length + PADDING; at++) this.units[at] = 0;
    this.text = text;
    this.start = this.end = 0;
    this.isUnspaced = false;
  }

  next(): boolean {
    const { length } = this.text;
    for (let at = this.end; at < length;) {
      const codePoint = this.codePointAt(at);
      const kind = characterKind(codePoint);
      const after = at + (codePoint > 0xffff ? 2 : 1);
      if (kind === Word || kind === Unspaced) {
        const touches = at === this.end || (at === this.end + 1 && this.units[this.end] === 0x20);
        this.continuesRun = kind === Unspaced && this.isUnspaced && touches;
        this.isUnspaced = kind === Unspaced;
        this.start = at;
        this.end = kind === Word ? this.endOfWord(after) : this.skip(after, Mark);
        return true;
      }
      at = after;
    }
    return false;
  }

  /** The token as it is written. */
  surface(): string {
    return this.text.slice(this.start, Math.min(this.end, this.start + MAX_TOKEN_LENGTH));
  }

  private endOfWord(from: number): number {
    const { units } = this;
    for (let end = this.skip(from, Word); ; end = this.skip(end + 1, Word)) {
      const code = units[end];
      if (code <= 0x20) return end;
      const afterDigit = isDigit(units[end - 1]);
      if (isDot(code) && afterDigit && isDigit(units[end + 1])) continue;
      if (afterDigit) return end;
      if (isPlus(code) && isPlus(units[end + 1]) && !this.isLetterAt(end + 2)) return end + 2;
      return isSharp(code) && end === from && !this.isLetterAt(end + 1) ? end + 1 : end;
    }
  }

  /** Passes over marks and characters of the given kind. */
  private skip(from: number, wanted: CharacterKind): number {
    for (let at = from; ;) {
      const codePoint = this.codePointAt(at);
      const kind = characterKind(codePoint);
      if (kind !== wanted && kind !== Mark) return at;
      at += codePoint > 0xffff ? 2 : 1;
    }
  }

  private isLetterAt(at: number): boolean {
    const codePoint = this.codePointAt(at);
    return characterKind(codePoint) === Word && !isDigit(codePoint);
  }

  private codePointAt(at: number): number {
    const unit = this.units[at];
    return (unit & 0xfc00) === 0xd800 ? (this.text.codePointAt(at) as number) : unit;
  }
}
