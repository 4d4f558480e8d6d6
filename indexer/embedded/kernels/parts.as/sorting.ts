/** Sorts terms by their code units: a three-way quicksort on four units at a time. */
import { Term } from './lexicon';
import { List } from './memory';
import { randomBits } from './host';

/** A key and a term, side by side, so that partitioning reads memory in order. */
const ITEM_BYTES: usize = 16;
const KEY_BYTES: usize = 8;
const INSERTION_SORTED: usize = 12;

const items = List.create();
let random: u32 = 0;

export function sortTerms(terms: List): void {
  const count = terms.bytes >> 2;
  const start = items.resize(count * ITEM_BYTES);
  random = randomBits();
  for (let at: usize = 0; at < count; at++) store<usize>(start + at * ITEM_BYTES, load<usize>(terms.start + at * 4), 8);
  if (count > 1) sortFrom(start, items.end, 0);
  for (let at: usize = 0; at < count; at++) store<usize>(terms.start + at * 4, load<usize>(start + at * ITEM_BYTES, 8));
}

/** These terms agree in their first `depth` bytes. */
function sortFrom(start: usize, end: usize, depth: usize): void {
  while (end - start > ITEM_BYTES) {
    loadKeys(start, end, depth);
    sortByKey(start, end);
    depth += KEY_BYTES;
    // The last run is sorted by this loop, so that a long common prefix takes no stack.
    for (let at = start + ITEM_BYTES; at < end; at += ITEM_BYTES) {
      if (load<u64>(at) === load<u64>(start)) continue;
      if (at - start > ITEM_BYTES) sortFrom(start, at, depth);
      start = at;
    }
  }
}

function termAt(item: usize): Term {
  return changetype<Term>(load<usize>(item, 8));
}

function loadKeys(start: usize, end: usize, depth: usize): void {
  let longest: usize = 0;
  for (let item = start; item < end; item += ITEM_BYTES) {
    const term = termAt(item);
    const left = min(term.bytes - min(term.bytes, depth), KEY_BYTES);
    const units = load<u64>(term.spelling + min(depth, term.bytes));
    const swapped = rotl(units, 32);
    const key = ((swapped & 0x0000ffff0000ffff) << 16) | ((swapped >> 16) & 0x0000ffff0000ffff);
    store<u64>(item, left === 0 ? 0 : key & (u64.MAX_VALUE << u64((KEY_BYTES - left) * 8)));
    longest = max(longest, left);
  }
  // They differ only in how many NULs they end with.
  if (longest === 0) for (let item = start; item < end; item += ITEM_BYTES) store<u64>(item, termAt(item).bytes);
}

function sortByKey(start: usize, end: usize): void {
  while (end - start > INSERTION_SORTED * ITEM_BYTES) {
    random = random * 1664525 + 1013904223;
    const pivot = load<u64>(start + usize((u64(random) * u64((end - start) / ITEM_BYTES)) >> 32) * ITEM_BYTES);
    const less = moveBelow(start, end, pivot);
    sortByKey(start, less);
    // Keys that equal the pivot are set aside only once it is the least.
    if (less > start) start = less;
    else start = pivot === u64.MAX_VALUE ? end : moveBelow(start, end, pivot + 1);
  }
  for (let next = start + ITEM_BYTES; next < end; next += ITEM_BYTES) {
    const item = v128.load(next);
    const key = load<u64>(next);
    let at = next;
    for (; at > start && key < load<u64>(at - ITEM_BYTES); at -= ITEM_BYTES) v128.store(at, v128.load(at - ITEM_BYTES));
    v128.store(at, item);
  }
}

/** Brings the items with lower keys to the front without a branch, and gives where they end. */
function moveBelow(start: usize, end: usize, bound: u64): usize {
  let below = start;
  for (let at = start; at < end; at += ITEM_BYTES) {
    const item = v128.load(at);
    const isBelow = load<u64>(at) < bound;
    v128.store(at, v128.load(below));
    v128.store(below, item);
    below += usize(isBelow) * ITEM_BYTES;
  }
  return below;
}
