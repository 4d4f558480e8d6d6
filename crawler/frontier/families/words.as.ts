// Hashes the words of a text, past its numbers. It is far cheaper than the index's tokenizer.

const FNV_PRIME = 0x01000193;
const FIRST_HASH = 0x2f0b4c47;
const LOWER_CASE = 0x20;

/** Writes the hashes of the words among the code units between two addresses, and gives their count. */
export function hashWords(start: usize, end: usize, hashes: usize): i32 {
  let count = 0;
  for (let at = start; at < end;) {
    let unit = i32(load<u16>(at));
    at += 2;
    if (!isInWord(unit) && !isIdeograph(unit)) continue;
    const isNumber = isDigit(unit);
    let hash = (FIRST_HASH ^ lowerCase(unit)) * FNV_PRIME;
    // An ideograph is a word by itself.
    if (isInWord(unit))
      for (; at < end && isInWord((unit = load<u16>(at))); at += 2) hash = (hash ^ lowerCase(unit)) * FNV_PRIME;
    // JavaScript needs no allocation for a small integer.
    if (!isNumber) store<i32>(hashes + 4 * count++, hash >> 1);
  }
  return count;
}

function isDigit(unit: i32): bool {
  return u32(unit - 0x30) < 10;
}

/** A digit has the bit already. */
function lowerCase(unit: i32): i32 {
  return unit < 0x80 ? unit | LOWER_CASE : unit;
}

function isInWord(unit: i32): bool {
  if (unit < 0x80) return u32((unit | LOWER_CASE) - 0x61) < 26 || isDigit(unit);
  return (unit >= 0xc0 && unit < 0x2000) || (unit >= 0x2c00 && unit < 0x2e80);
}

function isIdeograph(unit: i32): bool {
  return unit >= 0x2e80 && !(unit >= 0x3000 && unit < 0x3040) && !(unit >= 0xff00 && unit < 0xff21);
}
