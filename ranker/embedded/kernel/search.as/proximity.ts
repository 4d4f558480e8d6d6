/** How often two words stand together. */
import { Progress } from './memory';
import { lesser } from './model';
import { Places, POSITION_BITS } from './postings';
import { frequencyOf, hasDoc, TermSet } from './termSets';

/** The places of the first word that the second follows closely, as `pairFrequency` last found them. */
const adjacent = changetype<Places>(memory.data(offsetof<Places>()));
let adjacentSearch = 0;

/** The frequency of a pair is held to the lesser of those of its words. */
export function pairCeiling(first: TermSet, second: TermSet, doc: i32): f64 {
  return hasDoc(first, doc) && hasDoc(second, doc) ? lesser(frequencyOf(first, doc), frequencyOf(second, doc)) : 0;
}

/**
 * The weighted count in a document that has both words. A place of the first counts 1 if the second follows within
 * `distance`, and `nearness` if it is anywhere else within `window`.
 */
export function pairFrequency(
  first: TermSet,
  second: TermSet,
  doc: i32,
  distance: i32,
  window: i32,
  nearness: f64,
): f64 {
  const places = first.places(doc);
  const others = second.places(doc);
  if (adjacentSearch !== Progress.search) adjacent.room = 0;
  adjacentSearch = Progress.search;
  adjacent.reserve(places.length);
  adjacent.length = 0;
  let sum = 0.0;
  let field = 0;
  let count = 0.0;
  let at = places.values;
  let other = others.values;
  const end = at + (places.length << 2);
  const othersEnd = other + (others.length << 2);
  while (at < end && other < othersEnd) {
    const place = load<i32>(at);
    const gap = load<i32>(other) - place;
    if (<u32>(gap + window) > <u32>(window * 2)) {
      // Most places are far from each other. Which is passed over is not branched on, as it would be mispredicted.
      other += (<usize>(gap < 0)) << 2;
      at += (<usize>(gap > 0)) << 2;
      continue;
    }
    at += 4;
    let closeness = 0.0;
    for (let near = other; near < othersEnd && load<i32>(near) <= place + window && closeness < 1; near += 4) {
      const step = load<i32>(near) - place;
      // The parts of an identifier share a place, but a word is no neighbour of itself.
      if (step !== 0 || first !== second) closeness = step >= 0 && step <= distance ? 1 : nearness;
    }
    if (closeness === 1) store<i32>(adjacent.values + (adjacent.length++ << 2), place);
    if (place >> POSITION_BITS !== field) {
      if (count > 0) sum += first.fieldFrequency(doc, field, count);
      field = place >> POSITION_BITS;
      count = 0;
    }
    count += closeness;
  }
  return count > 0 ? sum + first.fieldFrequency(doc, field, count) : sum;
}

export function adjacentPlaces(): Places {
  return adjacent;
}
