/** Spreads the bits of a 32-bit number. */
export function mixBits(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** A whole number below 2^53 that stands for a text. It is stored in indexes, so it must not change. */
export function hashText(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x2f0b4c47;
  // Strings come in so many makes that looking up their length and methods at each step is slow.
  for (let i = 0, { length } = text; i < length; i++) {
    const code = String.prototype.charCodeAt.call(text, i);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code, 0x9e3779b1);
    high ^= high >>> 15;
  }
  return (mixBits(high) >>> 11) * 2 ** 32 + mixBits(low ^ mixBits(high + 1));
}
