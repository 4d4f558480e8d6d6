import type { IntList } from '../../common/index.js';
import { FIELD_COUNT, POSITION_BITS } from '../../indexer/index.js';
import type { Weights } from '../scoring/weights.js';
import type { TermSet } from './TermSet.js';

/** For each place of the first word that the second is close to, reports how close: 1, or the weight of nearness. */
export function forEachCooccurrence(
  first: IntList,
  second: IntList,
  isOneWord: boolean,
  distance: number,
  { nearness, window }: Weights['proximity'],
  report: (place: number, closeness: number) => void,
): void {
  const { values: places, length: count } = first;
  const { values: others, length } = second;
  for (let i = 0, j = 0; i < count && j < length; i++) {
    const place = places[i];
    while (j < length && others[j] < place - window) j++;
    let closeness = 0;
    for (let k = j; k < length && others[k] <= place + window && closeness < 1; k++) {
      const step = others[k] - place;
      // The parts of an identifier share a place, but a word is no neighbour of itself.
      if (step === 0 && isOneWord) continue;
      closeness = step >= 0 && step <= distance ? 1 : nearness;
    }
    if (closeness > 0) report(place, closeness);
  }
}

const counts = new Float64Array(FIELD_COUNT);
const countCooccurrence = (place: number, closeness: number): void => {
  counts[place >> POSITION_BITS] += closeness;
};

/** The weighted count of the cooccurrences of two words in a document that has both. */
export function pairFrequency(
  first: TermSet,
  second: TermSet,
  distance: number,
  doc: number,
  weights: Weights['proximity'],
): number {
  forEachCooccurrence(first.places(doc), second.places(doc), first === second, distance, weights, countCooccurrence);
  let sum = 0;
  for (let field = 0; field < FIELD_COUNT; field++) {
    if (counts[field] > 0) sum += first.fieldFrequency(doc, field, counts[field]);
    counts[field] = 0;
  }
  return sum;
}
