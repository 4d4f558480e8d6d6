import { decode } from './host';
import { TextBuffer } from './TextBuffer';
import {
  AMPERSAND,
  DELETE,
  find,
  GREATER,
  HASH,
  isDigit,
  isLetter,
  LESS,
  NO_BREAK_SPACE,
  QUOTE,
  SEMICOLON,
  SPACE,
  startsWith,
  unitAt,
} from './units';

const UNKNOWN = -1;
const MAX_DIGITS = 5;
const FIRST_SURROGATE = 0xd800;

/** Fills `decoded` with a text without its character references. Any but the most common leave it to the host. */
export function decodeReferences(start: i32, end: i32, isAttribute: bool, decoded: TextBuffer): void {
  decoded.cutAt(0);
  decoded.makeRoom(end - start);
  for (let at = start; at < end;) {
    const mark = find(AMPERSAND, at, end);
    decoded.add(at, mark);
    if (mark === end) return;
    at = mark + 1;
    const isReference = at < end && (isLetter(unitAt(at)) || unitAt(at) === HASH);
    const unit = isReference ? commonReference(at, end) : AMPERSAND;
    if (unit === UNKNOWN) {
      decoded.cutAt(decode(start, end, isAttribute, decoded.start));
      return;
    }
    decoded.addUnit(unit);
    if (isReference) at = find(SEMICOLON, at, end) + 1;
  }
}

function commonReference(start: i32, end: i32): i32 {
  if (unitAt(start) === HASH) return decimalReference(start + 1, end);
  if (startsWith('lt;', start, end)) return LESS;
  if (startsWith('gt;', start, end)) return GREATER;
  if (startsWith('amp;', start, end)) return AMPERSAND;
  if (startsWith('quot;', start, end)) return QUOTE;
  return startsWith('nbsp;', start, end) ? NO_BREAK_SPACE : UNKNOWN;
}

function decimalReference(start: i32, end: i32): i32 {
  let unit = 0;
  let at = start;
  while (at < min(end, start + MAX_DIGITS) && isDigit(unitAt(at))) unit = 10 * unit + (unitAt(at++) & 0xf);
  const standsForItself = (unit >= SPACE && unit < DELETE) || (unit >= NO_BREAK_SPACE && unit < FIRST_SURROGATE);
  return standsForItself && at < end && unitAt(at) === SEMICOLON ? unit : UNKNOWN;
}
