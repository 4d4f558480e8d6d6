import { CharacterKind, characterKind, KNOWN_KINDS } from './characters.js';
import { textOfUnits } from './SpellingTable.js';

const { Separator, Word, Mark, Unspaced } = CharacterKind;
const kinds = KNOWN_KINDS as ArrayLike<CharacterKind>;

/** A longer token is known by its first code units, in pages and queries alike. */
export const MAX_TOKEN_LENGTH = 128;
/** How far the tokenizer may look past the end of a text. */
const PADDING = 2;

const isDigit = (code: number): boolean => (code >= 0x30 && code <= 0x39) || (code >= 0xff10 && code <= 0xff19);
const isDot = (code: number): boolean => code === 0x2e || code === 0xff0e;
const isPlus = (code: number): boolean => code === 0x2b || code === 0xff0b;
const isSharp = (code: number): boolean => code === 0x23 || code === 0xff03;
const mayJoin = (code: number, next: number): boolean => (isDot(code) ? isDigit(next) : isPlus(code) || isSharp(code));

/** Steps through the tokens of a text without making a string of any. `3.10.2`, `a_b`, `C++` and `C#` are one each. */
export class Tokenizer {
  start = 0;
  end = 0;
  /** A token of up to twelve Latin-1 characters, as most are, with a byte for each. For any other, `low` is 0. */
  low = 0;
  middle = 0;
  high = 0;
  isUnspaced = false;
  /** This token and the one before it are both unspaced, with at most one space between them. */
  continuesRun = false;

  /** The text as code units, which hot loops read faster than a string of unknown make. */
  units: Uint16Array = new Uint16Array(0);
  private limit = 0;
  private own = this.units;
  private ownBytes = Buffer.alloc(0);

  constructor(text = '') {
    this.reset(text);
  }

  /** Turns to another text. */
  reset(text: string): void {
    if (text.length + PADDING > this.own.length) {
      this.own = new Uint16Array(Math.max(text.length + PADDING, this.own.length * 2));
      this.ownBytes = Buffer.from(this.own.buffer as ArrayBuffer);
    }
    this.ownBytes.write(text, 'utf16le');
    for (let at = text.length; at < text.length + PADDING; at++) this.own[at] = 0;
    this.resetTo(this.own, 0, text.length);
  }

  /** Turns to a stretch of code units, which must end where a token may, and before their last. */
  resetTo(units: Uint16Array, start: number, end: number): void {
    this.units = units;
    this.start = this.end = start;
    this.limit = end;
    this.isUnspaced = false;
  }

  /** Most tokens are letters up to a space or a comma, and are found here at once. */
  next(): boolean {
    const { units, limit } = this;
    let start = this.end;
    while (start < limit && kinds[units[start]] === Separator) start++;
    if (start >= limit) return false;
    let end = start;
    let low = 0;
    let middle = 0;
    let high = 0;
    let allBits = 0;
    let unit = units[end];
    for (; kinds[unit] === Word; unit = units[++end]) {
      high = (high << 8) | (middle >>> 24);
      middle = (middle << 8) | (low >>> 24);
      low = (low << 8) | unit;
      allBits |= unit;
    }
    const isWhole = unit <= 0x20 || (kinds[unit] === Separator && !mayJoin(unit, units[end + 1]));
    if (end === start || !isWhole) return this.nextFrom(start);
    this.start = start;
    this.end = end;
    this.low = allBits <= 0xff && end - start <= 12 ? low : 0;
    this.middle = middle;
    this.high = high;
    this.continuesRun = this.isUnspaced = false;
    return true;
  }

  /** The token as it is written. */
  surface(): string {
    return textOfUnits(this.units, this.start, Math.min(this.end, this.start + MAX_TOKEN_LENGTH));
  }

  private nextFrom(from: number): boolean {
    for (let at = from; at < this.limit;) {
      const codePoint = this.codePointAt(at);
      const kind = characterKind(codePoint);
      const after = at + (codePoint > 0xffff ? 2 : 1);
      if (kind === Word || kind === Unspaced) {
        const touches = at === this.end || (at === this.end + 1 && this.units[this.end] === 0x20);
        this.continuesRun = kind === Unspaced && this.isUnspaced && touches;
        this.isUnspaced = kind === Unspaced;
        this.start = at;
        this.end = kind === Word ? this.endOfWord(after) : this.skip(after, Mark);
        this.low = 0;
        return true;
      }
      at = after;
    }
    return false;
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
    if ((unit & 0xfc00) !== 0xd800 || (this.units[at + 1] & 0xfc00) !== 0xdc00) return unit;
    return 0x10000 + ((unit & 0x3ff) << 10) + (this.units[at + 1] & 0x3ff);
  }
}
