/** Whole numbers in seven bits to a byte, the lowest first. */

/** `sumGaps` may write this many numbers too many. */
export const SPARE_SUMS = 8;

export class Varint {
  /** Where the last one that was read ends. */
  static end: usize = 0;

  /** Most take one byte or two, and which is not branched on, as it would often be mispredicted. */
  @inline static read(at: usize): i32 {
    const pair = <i32>load<u16>(at);
    if ((pair & 0x8080) === 0x8080) return Varint.readLong(at);
    const more = (pair >> 7) & 1;
    Varint.end = at + 1 + more;
    return (pair & 0x7f) | ((pair >> 1) & 0x3f80 & -more);
  }

  static readLong(at: usize): i32 {
    let value = 0;
    for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) value |= ((byte = <i32>load<u8>(at++)) & 0x7f) << shift;
    Varint.end = at;
    return value;
  }
}

/** By the top bits of eight bytes: the shuffle that gives each varint of one or two of them a lane of 16 bits. */
const SHUFFLES = memory.data(256 * 16, 16);
memory.fill(SHUFFLES, 0xff, 256 * 16);
for (let tops = 0; tops < 256; tops++) {
  for (let byte = 0, lane = SHUFFLES + (tops << 4); byte < 8; byte++, lane += 2) {
    if (tops & (1 << byte)) {
      if (byte === 7) break;
      store<u8>(lane, byte++);
      store<u8>(lane, byte, 1);
    } else store<u8>(lane, byte);
  }
}

/** Reads `count` gaps, eight bytes at a time, and writes their running sums from `first`. Gives where the gaps end. */
export function sumGaps(at: usize, count: i32, first: i32, target: usize): usize {
  const zero = i32x4.splat(0);
  let sum = i32x4.splat(first);
  for (let left = count; left > 0;) {
    const bytes = v128.load64_zero(at);
    const tops = i8x16.bitmask(bytes);
    if (tops & (tops >> 1)) {
      sum = i32x4.add(sum, i32x4.splat(Varint.read(at)));
      v128.store32_lane(target, sum, 0);
      at = Varint.end;
      target += 4;
      left--;
      continue;
    }
    const pairs = i8x16.swizzle(bytes, v128.load(SHUFFLES + (tops << 4)));
    const gaps = v128.bitselect(pairs, i16x8.shl(i16x8.shr_u(pairs, 8), 7), i16x8.splat(0x7f));
    // No gap has over 14 bits, so four of them add up within a lane.
    const twos = i16x8.add(gaps, i64x2.shl(gaps, 16));
    const fours = i16x8.add(twos, i64x2.shl(twos, 32));
    const low = i32x4.add(sum, i32x4.extend_low_i16x8_u(fours));
    const high = i32x4.add(i32x4.shuffle(low, zero, 3, 3, 3, 3), i32x4.extend_high_i16x8_u(fours));
    v128.store(target, low);
    v128.store(target, high, 16);
    const read = 8 - popcnt(tops);
    if (read >= left) return at + endOfVarint(tops, left);
    sum = i32x4.shuffle(high, zero, 3, 3, 3, 3);
    at += 8 - (tops >> 7);
    target += read << 2;
    left -= read;
  }
  return at;
}

/** How many bytes the first `count` varints take, by the top bits of those. */
function endOfVarint(tops: i32, count: i32): usize {
  const lane = SHUFFLES + (tops << 4) + ((count - 1) << 1);
  return max<i32>(load<i8>(lane), load<i8>(lane, 1)) + 1;
}
