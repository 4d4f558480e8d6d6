/**
 * Scores many candidates at once, word by word, and without reading positions. Each gets two numbers: its score
 * without proximity, and the most that proximity can add.
 */
import { Candidates, ENTRY_BYTES, weigh } from './frequencies';
import { passing, Progress } from './memory';
import { TermSet } from './termSets';

const BUCKETS = 256;
const END = -1;

let estimates: usize = 0;
/** The next in its bucket for each candidate, and each bucket's first. */
let chains: usize = 0;
const heads = memory.data(BUCKETS << 2);
let bucket = 0;
let bucketWidth = 0.0;
let current = END;

/** Rises from 0 towards 1, and reaches a half at `midpoint`. */
function saturate(value: f64, midpoint: f64): f64 {
  return 1 - midpoint / (value + midpoint);
}

/** Starts each with the score of its PageRank. Gives their count. */
export function startEstimates(bitmap: usize, bytes: usize, pageRanks: usize, weight: f64, midpoint: f64): i32 {
  Candidates.open(bitmap, bytes);
  const count = Candidates.count;
  const all = (estimates = passing.take(count << 4));
  for (let ordinal = 0, docs = Candidates.docs; ordinal < count; ordinal++) {
    const rank = load<f32>(pageRanks + (load<i32>(docs + (ordinal << 2)) << 2));
    store<f64>(all + (ordinal << 4), weight * saturate(rank, midpoint));
    store<f64>(all + (ordinal << 4), 0, 8);
  }
  return count;
}

export function addWord(set: TermSet, weight: f64, k1: f64): void {
  weigh(set);
  for (let at = set.weighed, end = set.weighedEnd, all = estimates; at < end; at += ENTRY_BYTES) {
    const target = all + (load<i32>(at) << 4);
    store<f64>(target, load<f64>(target) + weight * saturate(load<f32>(at, 4), k1));
  }
}

export function addProximityBound(first: TermSet, second: TermSet, weight: f64, k1: f64): void {
  weigh(first);
  weigh(second);
  const isFirstFewer = first.weighedEnd - first.weighed <= second.weighedEnd - second.weighed;
  const few = isFirstFewer ? first : second;
  const many = isFirstFewer ? second : first;
  if (few.weighedEnd === few.weighed) return;
  const ofMany = Candidates.zeros();
  for (let at = many.weighed, end = many.weighedEnd; at < end; at += ENTRY_BYTES)
    store<i32>(ofMany + (load<i32>(at) << 2), load<i32>(at, 4));
  // A candidate that lacks the other word gains 0. Floats that are not negative are in the order of their bits.
  for (let at = few.weighed, end = few.weighedEnd, all = estimates; at < end; at += ENTRY_BYTES) {
    const target = all + (load<i32>(at) << 4);
    const ceiling = reinterpret<f32>(min(load<i32>(ofMany + (load<i32>(at) << 2)), load<i32>(at, 4)));
    store<f64>(target, load<f64>(target, 8) + weight * saturate(ceiling, k1), 8);
  }
  for (let at = many.weighed, end = many.weighedEnd; at < end; at += ENTRY_BYTES)
    store<i32>(ofMany + (load<i32>(at) << 2), 0);
  Progress.work += (<i32>((many.weighedEnd - many.weighed) / ENTRY_BYTES)) >> 2;
}

/** Sorts those that can reach `least` into buckets by the most that each can score, which is under `highest`. */
export function sortByBound(highest: f64, least: f64): void {
  const next = (chains = passing.take(Candidates.count << 2));
  memory.fill(heads, 0xff, BUCKETS << 2);
  bucketWidth = highest / BUCKETS || 1;
  const scale = 1 / bucketWidth;
  for (let ordinal = Candidates.count - 1, all = estimates; ordinal >= 0; ordinal--) {
    const most = load<f64>(all + (ordinal << 4)) + load<f64>(all + (ordinal << 4), 8);
    if (most < least) continue;
    const head = heads + (min(<i32>(most * scale), BUCKETS - 1) << 2);
    store<i32>(next + (ordinal << 2), load<i32>(head));
    store<i32>(head, ordinal);
  }
  bucket = BUCKETS;
  current = END;
}

/** The most promising document that is left, or -1 when none can reach `least`. */
export function nextCandidate(least: f64): i32 {
  do {
    if (current !== END) current = load<i32>(chains + (current << 2));
    while (current === END) {
      if (bucket === 0 || bucket * bucketWidth < least) return END;
      current = load<i32>(heads + (--bucket << 2));
    }
  } while (candidateEstimate() + candidateProximityBound() < least);
  return load<i32>(Candidates.docs + (current << 2));
}

export function candidateEstimate(): f64 {
  return load<f64>(estimates + (current << 4));
}

export function candidateProximityBound(): f64 {
  return load<f64>(estimates + (current << 4), 8);
}
