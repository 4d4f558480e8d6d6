/** Lists of spellings, each the count of its bytes and then its code units. ListKernel writes the same. */
import { List } from './memory';

export const HEAD_BYTES: usize = 4;
/** An identifier with more pieces may be a hash or a key, which is left to `wordParts` to judge. */
const MAX_PIECES = 8;

export function bytesAt(spelling: usize): usize {
  return load<u32>(spelling);
}

export function nextSpelling(spelling: usize): usize {
  return spelling + HEAD_BYTES + bytesAt(spelling);
}

function isLowerAt(at: usize): bool {
  return u32(load<u16>(at)) - 0x61 < 26;
}

function isUpperAt(at: usize): bool {
  return u32(load<u16>(at)) - 0x41 < 26;
}

function isDigitAt(at: usize): bool {
  return u32(load<u16>(at)) - 0x30 < 10;
}

/** Of the letters a to z only. */
export function isPlain(start: usize, end: usize): bool {
  let at = start;
  while (at < end && isLowerAt(at)) at += 2;
  return at === end && end > start;
}

/** No stemmer reads what has a digit or an underscore. */
export function hasNonLetter(start: usize, end: usize): bool {
  for (let at = start; at < end; at += 2) if (isDigitAt(at) || load<u16>(at) === 0x5f) return true;
  return false;
}

/**
 * Lists an ASCII identifier and then its parts in lower case, as `foldCase` and `wordParts` would.
 * Gives the count of its parts, or -1 for any other word.
 */
export function splitIdentifier(start: usize, end: usize, target: List): i32 {
  let upper = start;
  for (let at = start; at < end; at += 2) {
    if (!isLowerAt(at) && !isUpperAt(at) && !isDigitAt(at) && load<u16>(at) !== 0x5f) return -1;
    if (upper === at && isUpperAt(at)) upper += 2;
  }
  target.clear();
  addLowered(start, end, target);
  const isPluralAcronym = upper > start && upper + 2 === end && load<u16>(upper) === 0x73;
  if (isPluralAcronym) return 0;
  let parts = 0;
  for (let at = start; at < end;) {
    if (load<u16>(at) === 0x5f) {
      at += 2;
      continue;
    }
    const partEnd = endOfPart(at, end);
    if (at === start && partEnd === end) return 0;
    if (++parts > MAX_PIECES) return -1;
    addLowered(at, partEnd, target);
    at = partEnd;
  }
  return parts;
}

/** A part is a run of digits, a run of capitals, or one letter with the small ones after it. */
function endOfPart(start: usize, end: usize): usize {
  let at = start + 2;
  if (isDigitAt(start)) {
    while (at < end && isDigitAt(at)) at += 2;
  } else if (isUpperAt(start) && at < end && isUpperAt(at)) {
    while (at < end && isUpperAt(at)) at += 2;
    if (at < end && isLowerAt(at)) at -= 2;
  } else {
    while (at < end && isLowerAt(at)) at += 2;
  }
  return at;
}

function addLowered(start: usize, end: usize, target: List): void {
  target.push<u32>(end - start);
  for (let at = start; at < end; at += 2) target.push<u16>(load<u16>(at) | (isUpperAt(at) ? 0x20 : 0));
}
