// Text is in UTF-16, and a place in it is the number of a code unit in the whole of memory.

export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const FORM_FEED = 0x0c;
export const RETURN = 0x0d;
export const SPACE = 0x20;
export const BANG = 0x21;
export const QUOTE = 0x22;
export const HASH = 0x23;
export const AMPERSAND = 0x26;
export const APOSTROPHE = 0x27;
export const OPENING_PARENTHESIS = 0x28;
export const DASH = 0x2d;
export const SLASH = 0x2f;
export const SEMICOLON = 0x3b;
export const LESS = 0x3c;
export const EQUALS = 0x3d;
export const GREATER = 0x3e;
export const QUESTION = 0x3f;
export const CLOSING_BRACKET = 0x5d;
export const DELETE = 0x7f;
export const NO_BREAK_SPACE = 0xa0;
/** Makes an ASCII letter a small one. */
export const LOWER_CASE = 0x20;
const VECTOR_UNITS = 8;

export class Span {
  constructor(
    public start: i32,
    public end: i32,
  ) {}

  get length(): i32 {
    return this.end - this.start;
  }
}

export function spanOf(text: string): Span {
  const start = i32(changetype<usize>(text) >>> 1);
  return new Span(start, start + text.length);
}

export function addressOf(at: i32): usize {
  return usize(at) << 1;
}

export function unitAt(at: i32): i32 {
  return load<u16>(addressOf(at));
}

export function setUnit(at: i32, unit: i32): void {
  store<u16>(addressOf(at), unit);
}

/** With room to spare, so that two vectors may reach past the end. */
export function allocateUnits(count: i32): i32 {
  return i32(heap.alloc(addressOf(count + 3 * VECTOR_UNITS)) >>> 1);
}

/** The place of the first of either unit, or `end`. */
export function findEither(first: i32, second: i32, start: i32, end: i32): i32 {
  const firsts = i16x8.splat(i16(first));
  const seconds = i16x8.splat(i16(second));
  for (let at = start; at < end; at += VECTOR_UNITS) {
    const units = v128.load(addressOf(at));
    const found = i16x8.bitmask(v128.or(i16x8.eq(units, firsts), i16x8.eq(units, seconds)));
    if (found !== 0) return min(at + ctz(found), end);
  }
  return end;
}

export function find(unit: i32, start: i32, end: i32): i32 {
  return findEither(unit, unit, start, end);
}

export function startsWith(text: string, start: i32, end: i32): bool {
  if (end - start < text.length) return false;
  for (let i = 0; i < text.length; i++) if (unitAt(start + i) !== text.charCodeAt(i)) return false;
  return true;
}

/** `name` is in lower case, and the text may be in any. */
export function spells(name: string, start: i32): bool {
  for (let i = 0; i < name.length; i++) {
    const unit = unitAt(start + i);
    if ((isLetter(unit) ? unit | LOWER_CASE : unit) !== name.charCodeAt(i)) return false;
  }
  return true;
}

export function isLetter(unit: i32): bool {
  return u32((unit | LOWER_CASE) - 0x61) < 26;
}

export function isDigit(unit: i32): bool {
  return u32(unit - 0x30) < 10;
}

/** As markup has it. */
export function isSpace(unit: i32): bool {
  return (
    unit <= SPACE && (unit === SPACE || unit === LINE_FEED || unit === TAB || unit === RETURN || unit === FORM_FEED)
  );
}

export function endsName(unit: i32): bool {
  return unit <= GREATER && (unit === GREATER || unit === SLASH || isSpace(unit));
}

/** As Unicode has it. */
export function isWhiteSpace(unit: i32): bool {
  if (unit < 0x1680) return unit === SPACE || unit === NO_BREAK_SPACE || (unit >= TAB && unit <= RETURN);
  if (unit >= 0x2000 && unit < 0x2030) return unit <= 0x200a || unit === 0x2028 || unit === 0x2029 || unit === 0x202f;
  return unit === 0x1680 || unit === 0x205f || unit === 0x3000 || unit === 0xfeff;
}

/** White space or a control character. */
export function isBlank(unit: i32): bool {
  return unit <= SPACE || (unit >= DELETE && (unit <= NO_BREAK_SPACE || isWhiteSpace(unit)));
}
