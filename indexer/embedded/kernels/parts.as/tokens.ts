/** Where the tokens of UTF-16 text begin and end. It agrees with Tokenizer, which serves queries and snippets. */
import { classify } from './host';
import { allocate } from './memory';

/** The values of CharacterKind. */
export const SEPARATOR: u32 = 1;
export const WORD: u32 = 2;
const MARK: u32 = 3;
export const UNSPACED: u32 = 4;
export const KIND_MASK: u32 = 7;
/** Added to the kind of a separator that operators are made of. */
export const SYMBOL: u32 = 8;

const DOT: u32 = 0x2e;
const PLUS: u32 = 0x2b;
const SHARP: u32 = 0x23;
const FULL_WIDTH_SHIFT: u32 = 0xfee0;
/** With the full stop that may follow it. */
const MAX_SYMBOL_BYTES: usize = 10;

/** By code point, with 0 for those that were not asked for yet and for surrogates. */
const kinds = allocate(0x110000);

export function knownKindAt(at: usize): u32 {
  return load<u8>(kinds + load<u16>(at));
}

export function kindOf(codePoint: u32): u32 {
  if ((codePoint & ~0x7ff) === 0xd800) return SEPARATOR;
  if (load<u8>(kinds + codePoint) === 0) store<u8>(kinds + codePoint, classify(codePoint));
  return load<u8>(kinds + codePoint);
}

export function codePointAt(at: usize): u32 {
  const unit: u32 = load<u16>(at);
  const next: u32 = load<u16>(at, 2);
  if ((unit & 0xfc00) !== 0xd800 || (next & 0xfc00) !== 0xdc00) return unit;
  return 0x10000 + ((unit & 0x3ff) << 10) + (next & 0x3ff);
}

export function widthOf(codePoint: u32): usize {
  return codePoint > 0xffff ? 4 : 2;
}

/** `second` is where the word's second character would be. */
export function endOfWord(second: usize): usize {
  const end = inline.always(skipAsciiWord(second));
  const unit: u32 = load<u16>(end);
  const mayGoOn = i32(unit >= 0x80) | i32(unit === DOT) | i32(unit === PLUS) | i32(unit === SHARP);
  return mayGoOn ? endOfMixedWord(second, end) : end;
}

function skipAsciiWord(from: usize): usize {
  let at = from;
  let count = 16;
  for (; count === 16; at += count * 2) count = ctz(~inline.always(asciiWordBits(at)));
  return at;
}

/** A bit for each of sixteen code units that is an ASCII letter, digit or underscore. */
export function asciiWordBits(at: usize): i32 {
  // Narrowing saturates, so no other character passes for one of these.
  const bytes = i8x16.narrow_i16x8_u(v128.load(at), v128.load(at, 16));
  const letters = isWithin(v128.or(bytes, i8x16.splat(0x20)), 0x61, 26);
  const others = v128.or(isWithin(bytes, 0x30, 10), i8x16.eq(bytes, i8x16.splat(0x5f)));
  return i8x16.bitmask(v128.or(letters, others));
}

function isWithin(bytes: v128, first: i32, count: i32): v128 {
  return i8x16.lt_s(i8x16.add(bytes, i8x16.splat(i8(0x80 - first))), i8x16.splat(i8(count - 0x80)));
}

/** `3.10.2`, `C++` and `C#` are one token each. */
function endOfMixedWord(second: usize, from: usize): usize {
  let end = skip(from, WORD);
  while (narrowAt(end) === DOT && isDigitAt(end - 2) && isDigitAt(end + 2)) end = skip(end + 2, WORD);
  if (isDigitAt(end - 2)) return end;
  if (narrowAt(end) === PLUS && narrowAt(end + 2) === PLUS && !isLetterAt(end + 4)) return end + 4;
  return narrowAt(end) === SHARP && end === second && !isLetterAt(end + 2) ? end + 2 : end;
}

/** Passes over marks and characters of the given kind. */
export function skip(from: usize, wanted: u32): usize {
  let at = from;
  for (let kind = kindOf(codePointAt(at)); kind === wanted || kind === MARK; kind = kindOf(codePointAt(at)))
    at += widthOf(codePointAt(at));
  return at;
}

/** A full-width character counts as its ASCII twin. */
function narrowAt(at: usize): u32 {
  const unit: u32 = load<u16>(at);
  return unit > 0xff00 ? unit - FULL_WIDTH_SHIFT : unit;
}

function isDigitAt(at: usize): bool {
  return narrowAt(at) - 0x30 < 10;
}

function isLetterAt(at: usize): bool {
  return kindOf(codePointAt(at)) === WORD && !isDigitAt(at);
}

/** Rules out the gaps in which SymbolFinder would find nothing: the full stops of prose, and what is inside code. */
export function mayHoldSymbol(from: usize, to: usize, textStart: usize, textEnd: usize, isName: bool): bool {
  for (let start = from; start < to; start += 2) {
    let end = start;
    while (end < to && knownKindAt(end) & SYMBOL) end += 2;
    const unit: u32 = load<u16>(start);
    const isPunctuation = end - start === 2 && (unit === DOT || unit === 0x3a || unit === 0x2d || unit === 0x3d);
    if (end > start && end - start <= MAX_SYMBOL_BYTES && !isPunctuation) {
      const touchesWord = (start > textStart && isAsciiWordAt(start - 2)) || (end < textEnd && isAsciiWordAt(end));
      if (isName || !touchesWord) return true;
    }
    start = end;
  }
  return false;
}

function isAsciiWordAt(at: usize): bool {
  return load<u16>(at) < 0x80 && kindOf(load<u16>(at)) === WORD;
}
