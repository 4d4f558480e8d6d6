/*
 * From the bottom up: the two scratch regions, what is pinned, and the cache. Nothing is freed singly: the cache is
 * emptied as a whole between two searches.
 */

/** A vector may be loaded from the last byte of anything. */
const SLACK_BYTES = 64;
const PAGE_BITS = 16;

let top: usize = 1 << PAGE_BITS;
let cacheEnd: usize = usize.MAX_VALUE;

/** It lasts until the cache is emptied, and holds whatever was there before. */
export function allocate(bytes: usize): usize {
  const start = top;
  top += (bytes + 15) & ~15;
  const lacking = <i32>((top + SLACK_BYTES) >> PAGE_BITS) + 1 - memory.size();
  if (lacking > 0 && memory.grow(max(lacking, 16)) < 0) unreachable();
  return start;
}

export function allocateZeros(bytes: usize): usize {
  const start = allocate(bytes);
  memory.fill(start, 0, bytes);
  return start;
}

export function limitCache(end: usize): void {
  cacheEnd = end;
}

/** From then on, a search keeps only what it cannot do without. */
export function isCacheFull(): bool {
  return top > cacheEnd;
}

export function usedBytes(): usize {
  return top;
}

export function freeFrom(address: usize): void {
  top = address;
}

@unmanaged
class Region {
  start: usize;
  end: usize;
  at: usize;

  open(bytes: usize): void {
    this.at = this.start = allocate(bytes);
    this.end = this.start + bytes;
  }

  take(bytes: usize): usize {
    const start = this.at;
    if (start + bytes > this.end) return allocate(bytes);
    this.at += (bytes + 15) & ~15;
    return start;
  }

  zeros(bytes: usize): usize {
    const start = this.take(bytes);
    memory.fill(start, 0, bytes);
    return start;
  }
}

/** For what lasts as long as a search. */
export const lasting = changetype<Region>(memory.data(offsetof<Region>()));
/** For what lasts for one step, such as scoring a set of candidates. */
export const passing = changetype<Region>(memory.data(offsetof<Region>()));

export class Progress {
  /** Counters, by which anything can tell that its scratch memory is gone. */
  static search: i32 = 0;
  static step: i32 = 0;
  /** Units of the budget that have been spent since `takeWork`. */
  static work: i32 = 0;
}

export function openScratch(searchBytes: usize, stepBytes: usize): void {
  lasting.open(searchBytes);
  passing.open(stepBytes);
}

export function startSearch(): void {
  lasting.at = lasting.start;
  Progress.search++;
  Progress.work = 0;
  startStep();
}

export function startStep(): void {
  passing.at = passing.start;
  Progress.step++;
}

export function takeWork(): i32 {
  const work = Progress.work;
  Progress.work = 0;
  return work;
}
