import { mixBits } from './hashing.js';
import { IntList } from './IntList.js';

/** Before each spelling: its number and its length in two units each, and its tag. */
const HEAD_UNITS = 5;
/** It differs from run to run, so that no page can be made of words that all collide. */
const SEED = (Math.random() * 2 ** 30) | 0;

/** Numbers distinct runs of code units, with no string and no object for any. Runs with different tags are distinct. */
export class SpellingTable {
  /** Holds every spelling. */
  private units = new Uint16Array(1 << 10);
  private used = 0;
  private readonly starts = new IntList();
  /** Open addressing, with two numbers each: a hash, and where the spelling starts. */
  private slots = new Int32Array(1 << 8);
  private scratch = new Uint16Array(1 << 8);

  get size(): number {
    return this.starts.length;
  }

  /** A new spelling gets the next number. */
  numberOf(source: Uint16Array, start: number, end: number, tag: number): number {
    let hash = SEED ^ tag;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ source[at] ^ (hash >>> 15), 0x01000193);
    return this.pairAt(this.find(source, start, end, mixBits(hash) | 0, tag) - HEAD_UNITS);
  }

  numberOfText(text: string, tag = 0): number {
    if (text.length > this.scratch.length) this.scratch = new Uint16Array(text.length * 2);
    const { scratch } = this;
    for (let at = 0; at < text.length; at++) scratch[at] = text.charCodeAt(at);
    return this.numberOf(scratch, 0, text.length, tag);
  }

  /** It keeps its memory. */
  clear(): void {
    this.used = this.starts.length = 0;
    this.slots.fill(0);
  }

  textOf(number: number): string {
    const start = this.starts.values[number];
    return textOfUnits(this.units, start, start + this.pairAt(start - 3));
  }

  /** Gives where the spelling starts, and adds it first if it is new. */
  private find(source: Uint16Array, start: number, end: number, hash: number, tag: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = (hash << 1) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === hash && this.spells(slots[slot + 1], source, start, end, tag)) return slots[slot + 1];
    }
    slots[slot] = hash;
    slots[slot + 1] = this.used + HEAD_UNITS;
    return this.add(source, start, end - start, tag);
  }

  private spells(from: number, source: Uint16Array, start: number, end: number, tag: number): boolean {
    const { units } = this;
    if (units[from - 1] !== tag || this.pairAt(from - 3) !== end - start) return false;
    let difference = 0;
    for (let at = start, own = from; at < end; at++) difference |= units[own++] ^ source[at];
    return difference === 0;
  }

  private pairAt(at: number): number {
    return this.units[at] | (this.units[at + 1] << 16);
  }

  private add(source: Uint16Array, start: number, length: number, tag: number): number {
    const number = this.size;
    const from = this.used + HEAD_UNITS;
    this.used = from + length;
    if (this.used > this.units.length) {
      const larger = new Uint16Array(Math.ceil(this.used * 1.25));
      larger.set(this.units);
      this.units = larger;
    }
    const { units } = this;
    units[from - 5] = number;
    units[from - 4] = number >> 16;
    units[from - 3] = length;
    units[from - 2] = length >> 16;
    units[from - 1] = tag;
    for (let i = 0; i < length; i++) units[from + i] = source[start + i];
    this.starts.push(from);
    if (this.size * 3 > this.slots.length) this.grow();
    return from;
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(old.length * 2);
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] << 1) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}

/** For a short run. */
export function textOfUnits(units: ArrayLike<number>, start: number, end: number): string {
  const codes = new Array<number>(end - start);
  for (let at = start; at < end; at++) codes[at - start] = units[at];
  return String.fromCharCode.apply(null, codes);
}
