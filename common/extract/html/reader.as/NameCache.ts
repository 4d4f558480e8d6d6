import { addressOf, EQUALS, GREATER, LOWER_CASE, SLASH, SPACE } from './units';

const VECTOR_BYTES = 16;
const SLOT_BITS = 10;
const FIRST_CAPITAL = 0x41;
const LETTERS = 26;

/** Remembers what short ASCII names mean, in whatever case. It reads a name as one vector, with no loop. */
export class NameCache {
  /** Of the name that was read last. */
  length: i32 = 0;
  private name: v128 = i8x16.splat(0);
  private slot: i32 = 0;
  private readonly names: usize = heap.alloc(VECTOR_BYTES << SLOT_BITS);
  private readonly meanings: StaticArray<usize> = new StaticArray<usize>(1 << SLOT_BITS);

  /** Reads up to anything that may end a name, or as much as fits. Gives the meaning, or 0 if none is known. */
  read(start: i32): usize {
    const bytes = i8x16.narrow_i16x8_u(v128.load(addressOf(start)), v128.load(addressOf(start), VECTOR_BYTES));
    // Beyond ASCII, a unit has become 0 or a negative byte.
    const isOdd = i8x16.le_s(bytes, i8x16.splat(i8(SPACE)));
    const isMark = v128.or(v128.or(equals(bytes, SLASH), equals(bytes, GREATER)), equals(bytes, EQUALS));
    const length = ctz(i8x16.bitmask(v128.or(isOdd, isMark)) | (1 << VECTOR_BYTES));
    const isInside = i8x16.lt_u(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(i8(length)));
    const isCapital = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(i8(FIRST_CAPITAL))), i8x16.splat(i8(LETTERS)));
    const name = v128.and(v128.or(bytes, v128.and(isCapital, i8x16.splat(i8(LOWER_CASE)))), isInside);
    const slot = i32(mix(mix(0, i64x2.extract_lane(name, 1)), i64x2.extract_lane(name, 0)) >>> (64 - SLOT_BITS));
    this.length = length;
    this.name = name;
    this.slot = slot;
    const isKnown = i8x16.all_true(i8x16.eq(name, v128.load(this.names + slot * VECTOR_BYTES)));
    return isKnown ? unchecked(this.meanings[slot]) : 0;
  }

  /** For the name that was read last. */
  remember(meaning: usize): void {
    v128.store(this.names + this.slot * VECTOR_BYTES, this.name);
    this.meanings[this.slot] = meaning;
  }

  clear(): void {
    this.meanings.fill(0);
  }
}

export function mix(hash: u64, value: u64): u64 {
  return (rotl<u64>(hash, 29) ^ value) * ((u64(0x2779b97f) << 34) | 0x7f4a7c15);
}

function equals(bytes: v128, byte: i32): v128 {
  return i8x16.eq(bytes, i8x16.splat(i8(byte)));
}
