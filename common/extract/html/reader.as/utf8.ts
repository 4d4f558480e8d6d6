import { addressOf, setUnit } from './units';

const VECTOR_BYTES = 16;

/** Writes valid UTF-8 as code units from `target` on, and gives where they end. */
export function widen(source: usize, length: i32, target: i32): i32 {
  const end = source + usize(length);
  let from = source;
  let to = target;
  while (from < end) {
    // All are written as if they were ASCII, and the part from the first that is not is written over.
    const bytes = v128.load(from);
    v128.store(addressOf(to), i16x8.extend_low_i8x16_u(bytes));
    v128.store(addressOf(to), i16x8.extend_high_i8x16_u(bytes), VECTOR_BYTES);
    if (i8x16.bitmask(bytes) === 0 && end - from >= usize(VECTOR_BYTES)) {
      from += VECTOR_BYTES;
      to += VECTOR_BYTES;
      continue;
    }
    const plain = min(ctz(i8x16.bitmask(bytes) | (1 << VECTOR_BYTES)), i32(end - from));
    from += plain;
    to += plain;
    while (from < end && load<i8>(from) < 0) {
      const first = i32(load<u8>(from));
      const size = clz(~(first << 24));
      let point = first & (0x7f >> size);
      for (let i = 1; i < size; i++) point = (point << 6) | (load<u8>(from + i) & 0x3f);
      from += size;
      if (point > 0xffff) {
        setUnit(to++, 0xd7c0 + (point >> 10));
        point = 0xdc00 | (point & 0x3ff);
      }
      setUnit(to++, point);
    }
  }
  return to;
}
