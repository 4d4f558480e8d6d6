import { Field, type PartStart, POSITION_BITS, POSITION_MASK } from '../../indexer/index.js';
import type { Occurrences } from '../retrieval/FetchedPage.js';
import type { PhraseMatcher } from './matchers.js';
import type { PageScorer } from './PageScorer.js';
import { forEachCooccurrence } from './proximity.js';

/** The fields that a passage's start is recorded for, in that order, and how much a word in each stands out. */
const PLACED_FIELDS = [Field.headings, Field.definitions, Field.body];
const PROMINENCES = [1.5, 1.5, 1];
/** The occurrences of a word past this many tell nothing more. */
const MAX_OCCURRENCES = 5000;

/** The passages in which a page has the query's words, pairs and phrases, by the index's positions. */
export function findOccurrences(
  doc: number,
  starts: PartStart[],
  scorer: PageScorer,
  phrases: PhraseMatcher[],
): Occurrences[] {
  const all: Occurrences[] = [];
  let current: Occurrences;
  const begin = (weight: number, isWord = false, isInTitle = false): void => {
    all.push((current = { weight, isWord, isInTitle, passages: [], prominences: [] }));
  };
  const note = (place: number, closeness = 1): void => {
    const column = PLACED_FIELDS.indexOf(place >> POSITION_BITS);
    if (column < 0 || current.passages.length === MAX_OCCURRENCES) return;
    current.passages.push(passageAt(starts, column, place & POSITION_MASK));
    current.prominences.push(PROMINENCES[column] * closeness);
  };

  let allWords = 0;
  for (const { clause, set } of scorer.words) {
    if (clause.zone !== 'text' || !set.has(doc)) continue;
    const { values, length } = set.places(doc);
    const isWord = clause.exactShare < 1 && clause.word !== undefined;
    begin(clause.weight, isWord, values[0] >> POSITION_BITS === Field.title);
    for (let at = 0; at < length; at++) note(values[at]);
    allWords += clause.weight;
  }
  const { proximity } = scorer.weights;
  for (const { clause, first, second } of scorer.pairs) {
    if (clause.zone !== 'text' || !first.has(doc) || !second.has(doc)) continue;
    begin(clause.weight);
    forEachCooccurrence(first.places(doc), second.places(doc), first === second, clause.distance, proximity, note);
  }
  for (const phrase of phrases) {
    begin(allWords * 2);
    for (const place of phrase.endsIn(doc)) note(place);
  }
  return all;
}

/** The last passage that starts at or before a position. */
function passageAt(starts: PartStart[], column: number, position: number): number {
  let low = 0;
  for (let high = starts.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle][column] <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}
