import { Field, type PartStart, POSITION_BITS, POSITION_MASK } from '../../indexer/index.js';
import type { Weights } from '../scoring/weights.js';
import type { PhraseMatcher } from './matchers.js';
import type { PageScorer } from './PageScorer.js';
import { forEachCooccurrence } from './proximity.js';

/** The fields that a part's start is recorded for, in that order, and what a word in each says for the part. */
const PLACED_FIELDS = [Field.headings, Field.definitions, Field.body];
const FIELD_WORTH = [1.5, 1.5, 1];
/** Repeats in a part raise a word's worth in small steps, towards this many times that of one occurrence. */
const REPEAT_LIMIT = 1.4;
const REPEAT_STEP = 0.05;
/** The occurrences of a word past this many tell nothing more. */
const MAX_NOTED = 5000;
/** A word of the title is about the whole page, so the other words choose the part. With no others, the opening is best. */
const TITLE_WORD_WORTH = 0.3;
const OPENING_WORTH = 2;

/** The number of the part of a page's content that best covers the query, by the index's positions; -1 if none does. */
export function bestPart(
  doc: number,
  starts: PartStart[],
  scorer: PageScorer,
  phrases: PhraseMatcher[],
  proximity: Weights['proximity'],
): number {
  const scores = new Float64Array(starts.length);
  const worths = new Map<number, number>();
  let noted = 0;
  const note = (place: number, closeness = 1): void => {
    const column = PLACED_FIELDS.indexOf(place >> POSITION_BITS);
    if (column < 0 || ++noted > MAX_NOTED) return;
    const part = partAt(starts, column, place & POSITION_MASK);
    const before = worths.get(part) ?? 0;
    const worth = FIELD_WORTH[column] * closeness;
    worths.set(part, Math.max(worth, before + Math.max(0, worth * REPEAT_LIMIT - before) * REPEAT_STEP));
  };
  const credit = (weight: number): void => {
    for (const [part, worth] of worths) scores[part] += weight * worth;
    worths.clear();
    noted = 0;
  };

  let allWords = 0;
  let isAllInTitle = true;
  for (const { clause, set } of scorer.words) {
    if (clause.zone !== 'text' || !set.has(doc)) continue;
    const { values, length } = set.places(doc);
    for (let i = 0; i < length; i++) note(values[i]);
    const isInTitle = values[0] >> POSITION_BITS === Field.title;
    credit(clause.weight * (isInTitle ? TITLE_WORD_WORTH : 1));
    allWords += clause.weight;
    isAllInTitle &&= isInTitle || clause.exactShare === 1 || clause.word === undefined;
  }
  for (const { clause, first, second } of scorer.pairs) {
    if (clause.zone !== 'text' || !first.has(doc) || !second.has(doc)) continue;
    forEachCooccurrence(first.places(doc), second.places(doc), first === second, clause.distance, proximity, note);
    credit(clause.weight);
  }
  for (const row of phrases) {
    for (const place of row.endsIn(doc)) note(place);
    credit(allWords * 2);
  }
  if (isAllInTitle) scores[0] *= OPENING_WORTH;
  return scores.reduce((best, score, part) => (score > (scores[best] ?? 0) ? part : best), -1);
}

/** The last part that starts at or before a position. */
function partAt(starts: PartStart[], column: number, position: number): number {
  let low = 0;
  for (let high = starts.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle][column] <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}
