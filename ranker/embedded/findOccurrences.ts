import { type ChunkStarts, Field, POSITION_BITS, POSITION_MASK } from '../../indexer/index.js';
import { IN_HEADING, IN_OPENING, IS_DEFINED, Occurrences } from '../retrieval/occurrences.js';
import type { KernelMemory } from './kernel/KernelMemory.js';
import type { Address } from './kernel/SearchKernel.js';
import type { PhraseMatcher } from './matchers.js';
import type { PageScorer } from './PageScorer.js';

/** With the gap after a short first line. */
const OPENING_POSITIONS = 24;
const LEAP = 16;
const { title: TITLE, headings: HEADINGS, definitions: DEFINITIONS, body: BODY } = Field;

/** The chunks in which a page has the query's words, pairs and phrases, by the index's positions. */
export function findOccurrences(
  doc: number,
  starts: ChunkStarts,
  scorer: PageScorer,
  phrases: PhraseMatcher[],
  memory: KernelMemory,
): Occurrences[] {
  const { kernel } = memory;
  const all: Occurrences[] = [];
  if (starts[0].length === 0) return all;
  const add = (places: Address, kind: Occurrences['kind'], word?: number, nextWord?: number): void => {
    const { numbers } = memory;
    const start = numbers[(places >> 2) + 1] >> 2;
    const end = start + numbers[places >> 2];
    if (end > start) all.push(place(new Occurrences(kind, word, nextWord), numbers, start, end, starts));
  };
  for (const { clause, set } of scorer.words) {
    if (clause.zone !== 'text' || !kernel.hasDoc(set.address, doc)) continue;
    const kind = clause.word === undefined ? 'name' : clause.exactShare < 1 ? 'word' : 'exactForm';
    add(kernel.placesOf(set.address, doc), kind, clause.word);
  }
  for (const pair of scorer.pairs) {
    const { clause, first, second } = pair;
    if (clause.zone !== 'text' || !kernel.hasDoc(first.address, doc) || !kernel.hasDoc(second.address, doc)) continue;
    scorer.pairFrequency(pair, doc);
    add(kernel.adjacentPlaces(), 'pair', clause.words[0], clause.words[1]);
  }
  for (const phrase of phrases) add(phrase.endsIn(doc), 'phrase');
  return all;
}

/** The runs are gathered here and then copied, which is quicker than to grow each array by itself. */
const runs: number[] = [];

/** Places are in order, so each chunk is looked for from the one before, and all its occurrences follow. */
function place(found: Occurrences, places: Int32Array, start: number, end: number, starts: ChunkStarts): Occurrences {
  let length = 0;
  for (let at = start, chunk = 0, lastField = -1; at < end;) {
    const field = places[at] >> POSITION_BITS;
    const position = places[at] & POSITION_MASK;
    const column =
      field === BODY ? starts[2] : field === HEADINGS ? starts[0] : field === DEFINITIONS ? starts[1] : undefined;
    const first = at++;
    if (field === TITLE) found.isInTitle = true;
    if (!column) continue;
    chunk = chunkAt(column, position, field === lastField ? chunk : 0);
    lastField = field;
    const last = (field << POSITION_BITS) | (chunk + 1 < column.length ? column[chunk + 1] - 1 : POSITION_MASK);
    while (at < end && places[at] <= last) at++;
    const inBody = position - column[chunk] < OPENING_POSITIONS ? IN_OPENING : 0;
    runs[length++] = chunk;
    runs[length++] = field === BODY ? at - first : 0;
    runs[length++] = field === BODY ? inBody : field === HEADINGS ? IN_HEADING : IS_DEFINED;
  }
  found.runs = runs.slice(0, length);
  return found;
}

/** The last chunk that starts at or before a position. It is no earlier than `from`, and mostly soon after. */
function chunkAt(starts: number[], position: number, from: number): number {
  let chunk = from;
  while (chunk + LEAP < starts.length && starts[chunk + LEAP] <= position) chunk += LEAP;
  while (chunk + 1 < starts.length && starts[chunk + 1] <= position) chunk++;
  return chunk;
}
