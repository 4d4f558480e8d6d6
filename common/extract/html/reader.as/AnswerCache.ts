import { Question } from '../vocabulary';
import { mix } from './NameCache';
import { addressOf, allocateUnits } from './units';

export const UNKNOWN = -1;
const SLOT_BITS = 14;
/** All is forgotten once the values are this long together. */
const MAX_UNITS = 1 << 18;
const MAX_VALUE_UNITS = 1 << 12;
const WORD_UNITS = 4;

/** The host's answers, since pages repeat their values. Values are compared in full, or a page could answer for others. */
export class AnswerCache {
  /** By slot: a question with the length of its value, where the value is kept, and the answer. */
  private readonly keys: StaticArray<i32> = new StaticArray<i32>(1 << SLOT_BITS);
  private readonly places: StaticArray<i32> = new StaticArray<i32>(1 << SLOT_BITS);
  private readonly answers: StaticArray<i32> = new StaticArray<i32>(1 << SLOT_BITS);
  private readonly values: i32 = allocateUnits(MAX_UNITS);
  private used: i32 = 0;

  get(question: Question, start: i32, end: i32): i32 {
    const length = end - start;
    if (length > MAX_VALUE_UNITS) return UNKNOWN;
    const key = keyOf(question, length);
    const slot = slotOf(key, start, length);
    const isKnown = unchecked(this.keys[slot]) === key && isSame(unchecked(this.places[slot]), start, length);
    return isKnown ? unchecked(this.answers[slot]) : UNKNOWN;
  }

  set(question: Question, start: i32, end: i32, answer: i32): void {
    const length = end - start;
    if (length > MAX_VALUE_UNITS) return;
    if (this.used + length > MAX_UNITS) {
      this.keys.fill(0);
      this.used = 0;
    }
    const key = keyOf(question, length);
    const slot = slotOf(key, start, length);
    this.keys[slot] = key;
    this.places[slot] = this.values + this.used;
    this.answers[slot] = answer;
    memory.copy(addressOf(this.places[slot]), addressOf(start), addressOf(length));
    this.used += length;
  }
}

/** Never 0, which marks a free slot. */
function keyOf(question: Question, length: i32): i32 {
  return ((question + 1) << 16) | length;
}

function slotOf(key: i32, start: i32, length: i32): i32 {
  let hash = u64(key) << 32;
  let at = 0;
  for (; at + WORD_UNITS <= length; at += WORD_UNITS) hash = mix(hash, wordAt(start + at));
  return i32(mix(hash, firstUnits(start + at, length - at)) >>> (64 - SLOT_BITS));
}

function isSame(first: i32, second: i32, length: i32): bool {
  let at = 0;
  for (; at + WORD_UNITS <= length; at += WORD_UNITS) if (wordAt(first + at) !== wordAt(second + at)) return false;
  return firstUnits(first + at, length - at) === firstUnits(second + at, length - at);
}

function wordAt(at: i32): u64 {
  return load<u64>(addressOf(at));
}

/** Fewer than fill a word. */
function firstUnits(at: i32, count: i32): u64 {
  return wordAt(at) & ((u64(1) << (16 * count)) - 1);
}
