import { List } from './memory';
import { codePointAt, widthOf } from './tokens';

/** Adds well-formed UTF-16 to a list as UTF-8. */
export function appendUtf8(target: List, start: usize, end: usize): void {
  let to = target.reserve((end - start) * 2);
  for (let at = start; at < end;) {
    const low = v128.load(at);
    const high = v128.load(at, 16);
    const limit = i16x8.splat(0x80);
    const bytes = i8x16.narrow_i16x8_u(i16x8.min_u(low, limit), i16x8.min_u(high, limit));
    const ascii = min<usize>(ctz(i8x16.bitmask(bytes) | 0x10000), (end - at) >> 1);
    v128.store(to, bytes);
    to += ascii;
    for (at += ascii * 2; at < end && load<u16>(at) >= 0x80;) {
      const codePoint = codePointAt(at);
      const more: u32 = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
      store<u8>(to++, (0xff80 >> more) | (codePoint >> (more * 6)));
      for (let left = more; left > 0; left--) store<u8>(to++, 0x80 | ((codePoint >> (left * 6 - 6)) & 0x3f));
      at += widthOf(codePoint);
    }
  }
  target.end = to;
}
