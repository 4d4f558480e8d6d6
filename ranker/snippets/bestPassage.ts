import type { IndexedPage, Passage } from '../../indexer/index.js';
import type { Occurrences, PageText } from '../retrieval/FetchedPage.js';
import { markOccurrences } from './markOccurrences.js';
import type { QueryMarker } from './QueryMarker.js';

/** Repeats in a passage raise a word's worth in small steps, towards this many times that of one occurrence. */
const REPEAT_LIMIT = 1.4;
const REPEAT_STEP = 0.05;
/** A word of the title is about the whole page, so the other words choose the passage. With no others, the opening is best. */
const TITLE_WORD_WORTH = 0.3;
const OPENING_WORTH = 2;

/** The passage that best covers the query, or else the page's first. Boilerplate is shown only when it is what matched. */
export function bestPassage(text: PageText, page: IndexedPage, marker: QueryMarker): Passage | undefined {
  const scores = scorePassages(text.length, text.occurrences ?? markOccurrences(text, page, marker));
  let best = -1;
  for (let at = 0, highest = 0; at < scores.length; at++) if (scores[at] > highest) highest = scores[(best = at)];
  if (best >= 0) return text.passage(best);
  const boilerplate = marker.withBoilerplate ? text.boilerplate() : undefined;
  if (boilerplate && marker.marks(boilerplate.text, page.language, 1).length > 0) return boilerplate;
  return text.length > 0 ? text.passage(0) : undefined;
}

function scorePassages(count: number, all: Occurrences[]): number[] {
  const scores = new Array<number>(count).fill(0);
  const worths = new Array<number>(count).fill(0);
  if (count === 0) return scores;
  for (const { weight, isInTitle, passages, prominences } of all) {
    for (let at = 0; at < passages.length; at++) {
      const [before, worth] = [worths[passages[at]], prominences[at]];
      worths[passages[at]] = Math.max(worth, before + Math.max(0, worth * REPEAT_LIMIT - before) * REPEAT_STEP);
    }
    for (const passage of passages) {
      scores[passage] += weight * (isInTitle ? TITLE_WORD_WORTH : 1) * worths[passage];
      worths[passage] = 0;
    }
  }
  if (all.every(({ isWord, isInTitle }) => isInTitle || !isWord)) scores[0] *= OPENING_WORTH;
  return scores;
}
