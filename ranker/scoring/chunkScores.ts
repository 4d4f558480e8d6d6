import type { Chunks } from '../../indexer/index.js';
import { IN_HEADING, IN_OPENING, IS_DEFINED, type Occurrences } from '../retrieval/occurrences.js';
import { saturate } from './FieldModel.js';

/** BM25F's numbers for a chunk. The counts are in occurrences in its body. */
export interface ChunkWeights {
  k1: number;
  b: number;
  title: number;
  heading: number;
  opening: number;
  /** What a list of links keeps of its score. It names what is said elsewhere. */
  linkList: number;
}

/** In characters. */
const USUAL_LENGTH = 600;

/** Memory that one call uses and leaves at zero. */
let counts = new Float64Array(0);
let places = new Uint8Array(0);
let touched = new Int32Array(0);
let touchedCount = 0;

/**
 * Adds what one word, pair or phrase gives each chunk to `scores`. What the title gives all chunks alike is returned
 * instead, so the work grows with the occurrences and not with the page.
 */
export function addChunkScores(
  scores: number[],
  chunks: Chunks,
  { runs, isInTitle }: Occurrences,
  weight: number,
  { k1, b, title, heading, opening, linkList }: ChunkWeights,
): number {
  if (counts.length < chunks.count) {
    counts = new Float64Array(chunks.count * 2);
    places = new Uint8Array(chunks.count * 2);
    touched = new Int32Array(chunks.count * 2);
  }
  for (let at = 0; at < runs.length; at += 3) {
    const chunk = runs[at];
    touch(chunk, runs[at + 2]);
    counts[chunk] += runs[at + 1];
    if (!(runs[at + 2] & (IN_HEADING | IS_DEFINED)) || !chunks.opensSection(chunk)) continue;
    for (let next = chunk + 1; next < chunks.count && !chunks.opensSection(next); next++) touch(next, IN_HEADING);
  }
  const inTitle = isInTitle ? title : 0;
  const slope = b / USUAL_LENGTH;
  const everywhere = weight * saturate(inTitle, k1);
  while (touchedCount > 0) {
    const chunk = touched[--touchedCount];
    const frequency =
      inTitle +
      counts[chunk] / (1 - b + slope * chunks.lengthOf(chunk)) +
      (places[chunk] & (IN_HEADING | IS_DEFINED) ? heading : 0) +
      (places[chunk] & IN_OPENING ? opening : 0);
    scores[chunk] += (weight * saturate(frequency, k1) - everywhere) * (chunks.isLinkList(chunk) ? linkList : 1);
    counts[chunk] = places[chunk] = 0;
  }
  return everywhere;
}

const TOUCHED = 0x80;

function touch(chunk: number, where: number): void {
  if (places[chunk] === 0) touched[touchedCount++] = chunk;
  places[chunk] |= where | TOUCHED;
}

/** The numbers of the highest scores, the highest first. Of equal ones, the earlier wins. */
export function bestChunks(scores: number[], count: number): number[] {
  const best: number[] = [];
  for (let chunk = 0; chunk < scores.length; chunk++) {
    let at = best.length;
    if (at === count && scores[chunk] <= scores[best[--at]]) continue;
    for (; at > 0 && scores[chunk] > scores[best[at - 1]]; at--) best[at] = best[at - 1];
    best[at] = chunk;
  }
  return best;
}
