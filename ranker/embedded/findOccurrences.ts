import { type ChunkStarts, Field, POSITION_BITS, POSITION_MASK } from '../../indexer/index.js';
import { IN_HEADING, IN_OPENING, IS_DEFINED, Occurrences } from '../retrieval/occurrences.js';
import type { PhraseMatcher } from './matchers.js';
import type { PageScorer } from './PageScorer.js';
import { forEachCooccurrence } from './proximity.js';

/** With the gap after a short first line. */
const OPENING_POSITIONS = 24;

/** The chunks in which a page has the query's words, pairs and phrases, by the index's positions. */
export function findOccurrences(
  doc: number,
  starts: ChunkStarts,
  scorer: PageScorer,
  phrases: PhraseMatcher[],
): Occurrences[] {
  const all: Occurrences[] = [];
  if (starts[0].length === 0) return all;
  for (const { clause, set } of scorer.words) {
    if (clause.zone !== 'text' || !set.has(doc)) continue;
    const kind = clause.word === undefined ? 'name' : clause.exactShare < 1 ? 'word' : 'exactForm';
    const { values, length } = set.places(doc);
    all.push(place(new Occurrences(kind, clause.word), values, length, starts));
  }
  const { proximity } = scorer.weights;
  for (const { clause, first, second } of scorer.pairs) {
    if (clause.zone !== 'text' || !first.has(doc) || !second.has(doc)) continue;
    const places: number[] = [];
    forEachCooccurrence(
      first.places(doc),
      second.places(doc),
      first === second,
      clause.distance,
      proximity,
      (at, closeness) => {
        if (closeness === 1) places.push(at);
      },
    );
    if (places.length > 0) all.push(place(new Occurrences('pair', ...clause.words), places, places.length, starts));
  }
  for (const phrase of phrases) {
    const places = [...phrase.endsIn(doc)];
    if (places.length > 0) all.push(place(new Occurrences('phrase'), places, places.length, starts));
  }
  return all;
}

/** Places are in order, so each chunk takes one search and all its occurrences follow. */
function place(found: Occurrences, places: ArrayLike<number>, length: number, starts: ChunkStarts): Occurrences {
  for (let at = 0; at < length;) {
    const field = places[at] >> POSITION_BITS;
    const position = places[at] & POSITION_MASK;
    const column =
      field === Field.body
        ? starts[2]
        : field === Field.headings
          ? starts[0]
          : field === Field.definitions
            ? starts[1]
            : undefined;
    const first = at++;
    if (field === Field.title) found.isInTitle = true;
    if (!column) continue;
    const chunk = chunkAt(column, position);
    const last = (field << POSITION_BITS) | (chunk + 1 < column.length ? column[chunk + 1] - 1 : POSITION_MASK);
    while (at < length && places[at] <= last) at++;
    if (field !== Field.body) found.add(chunk, field === Field.headings ? IN_HEADING : IS_DEFINED, 0);
    else found.add(chunk, position - column[chunk] < OPENING_POSITIONS ? IN_OPENING : 0, at - first);
  }
  return found;
}

/** The last chunk that starts at or before a position. */
function chunkAt(starts: number[], position: number): number {
  let low = 0;
  for (let high = starts.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle] <= position) low = middle;
    else high = middle - 1;
  }
  return low;
}
