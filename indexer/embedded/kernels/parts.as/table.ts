import { randomBits } from './host';
import { allocate } from './memory';

/** The head of what a table holds for one spelling. The spelling follows the fields of the subclass. */
export class Entry {
  bytes: usize;
  /** Equal spellings with different tags are distinct. */
  tag: u32;
}

const SLOT_BYTES: usize = 8;
const FIRST_SLOTS: usize = 1 << 10;
const MIXER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;
/** Sixteen bytes from `MASKS + 32 - n` keep the first n of a vector. */
const MASKS = memory.data<i64>([-1, -1, -1, -1, 0, 0, 0, 0]);
const SEEDS = memory.data(32);

/** The hash differs from run to run, so that no page can be made of words that all collide. */
export function seedTables(): void {
  for (let at: usize = 0; at < 32; at += 4) store<u32>(SEEDS + at, randomBits());
}

/** Finds the entry of a spelling, with open addressing. A slot holds a hash and an entry. */
export class Table {
  entryBytes: usize;
  size: u32;
  slots: usize;
  mask: usize;

  static create(entryBytes: usize): Table {
    const table = changetype<Table>(allocate(offsetof<Table>()));
    table.entryBytes = entryBytes;
    table.slots = allocate(FIRST_SLOTS * SLOT_BYTES);
    table.mask = (FIRST_SLOTS - 1) * SLOT_BYTES;
    return table;
  }

  /** The fields of a new entry are 0. Spellings of up to 32 bytes take no branch on their length. */
  find(start: usize, bytes: usize, tag: u32): usize {
    const masks = MASKS + 32 - min(bytes, 32);
    const low = v128.and(v128.load(start), v128.load(masks));
    const high = v128.and(v128.load(start, 16), v128.load(masks, 16));
    const hash = inline.always(hashOf(start, bytes, tag));
    let slot = hash & this.mask;
    for (; load<usize>(this.slots + slot, 4) !== 0; slot = (slot + SLOT_BYTES) & this.mask) {
      const entry = load<usize>(this.slots + slot, 4);
      if (load<u32>(this.slots + slot) !== hash) continue;
      const own = entry + this.entryBytes;
      const difference = v128.or(
        v128.xor(low, v128.and(v128.load(own), v128.load(masks))),
        v128.xor(high, v128.and(v128.load(own, 16), v128.load(masks, 16))),
      );
      const head = changetype<Entry>(entry);
      if (v128.any_true(difference) || head.bytes !== bytes || head.tag !== tag) continue;
      if (bytes <= 32 || sharedBytes(own, start, bytes) === bytes) return entry;
    }
    return this.add(this.slots + slot, hash, start, bytes, tag);
  }

  /**
   * Brings the slots and entries of some hashes into the processor's cache. Loads that do not wait for each other
   * overlap, so this takes a fraction of the time that the misses of one `find` after another would.
   */
  prefetch(hashes: usize, end: usize): void {
    for (let at = hashes; at < end; at += 4) store<usize>(at, load<usize>(this.slots + (load<u32>(at) & this.mask), 4));
    for (let at = hashes; at < end; at += 4)
      store<u32>(at, load<u32>(load<usize>(at)) ^ load<u32>(load<usize>(at) + this.entryBytes, 16));
  }

  private add(slot: usize, hash: u32, start: usize, bytes: usize, tag: u32): usize {
    const entry = allocate(this.entryBytes + bytes);
    changetype<Entry>(entry).bytes = bytes;
    changetype<Entry>(entry).tag = tag;
    memory.copy(entry + this.entryBytes, start, bytes);
    store<u32>(slot, hash);
    store<usize>(slot, entry, 4);
    if (++this.size * SLOT_BYTES * 3 > this.mask * 2) this.grow();
    return entry;
  }

  private grow(): void {
    const bytes = this.mask + SLOT_BYTES;
    const slots = allocate(bytes * 2);
    const mask = bytes * 2 - SLOT_BYTES;
    for (let from = this.slots; from < this.slots + bytes; from += SLOT_BYTES) {
      if (load<usize>(from, 4) === 0) continue;
      let slot = load<u32>(from) & mask;
      while (load<usize>(slots + slot, 4) !== 0) slot = (slot + SLOT_BYTES) & mask;
      store<u64>(slots + slot, load<u64>(from));
    }
    this.slots = slots;
    this.mask = mask;
  }
}

export function hashOf(start: usize, bytes: usize, tag: u32): u32 {
  const masks = MASKS + 32 - min(bytes, 32);
  const low = v128.and(v128.load(start), v128.load(masks));
  const high = v128.and(v128.load(start, 16), v128.load(masks, 16));
  let sum = inline.always(productSum(low, high)) + (u64(tag) << 16) + bytes;
  if (bytes > 32) sum = hashRest(sum, start, bytes);
  return u32(((sum ^ (sum >> 32)) * MIXER) >> 32);
}

/** The sum of the products of seeded pairs of numbers, which is the universal hash known as NH. */
function productSum(low: v128, high: v128): u64 {
  const first = i32x4.add(low, v128.load(SEEDS));
  const second = i32x4.add(high, v128.load(SEEDS, 16));
  const sums = i64x2.add(i64x2.extmul_low_i32x4_u(first, second), i64x2.extmul_high_i32x4_u(first, second));
  return i64x2.extract_lane(sums, 0) + i64x2.extract_lane(sums, 1);
}

/** The last piece overlaps the one before. */
function hashRest(sum: u64, start: usize, bytes: usize): u64 {
  for (let done: usize = 32; done < bytes; done += 32) {
    const at = start + min(done, bytes - 32);
    sum = rotl(sum * MIXER, 29) + inline.always(productSum(v128.load(at), v128.load(at, 16)));
  }
  return sum;
}

/** How many bytes two runs have in common at their start, up to `most`. */
export function sharedBytes(first: usize, second: usize, most: usize): usize {
  for (let done: usize = 0; done < most; done += 16) {
    const differing = i8x16.bitmask(i8x16.ne(v128.load(first + done), v128.load(second + done)));
    if (differing !== 0) return min(done + ctz(differing), most);
  }
  return most;
}
