import type { IndexedPage, Passage } from '../../indexer/index.js';
import type { Occurrences, PageText } from '../retrieval/FetchedPage.js';
import type { Mark, QueryMarker } from './QueryMarker.js';

/** How much a word stands out: by itself, as typed, in a phrase, beside another, and where a section begins. */
const PROMINENCE = { word: 1, exact: 0.4, phrase: 2, adjacent: 0.8, sectionStart: 0.5 };
const MAX_MARKED_WORDS = 2000;

/** Finds the query's words in the text itself, for an index that gives no positions. */
export function markOccurrences(text: PageText, { title, language }: IndexedPage, marker: QueryMarker): Occurrences[] {
  const inTitle = new Set(marker.marks(title, language).map(({ pattern }) => pattern));
  const byPattern = new Map<number, Occurrences>();
  for (let number = 0; number < text.length; number++) {
    const passage = text.passage(number);
    const marks = marker.marks(passage.text, language, MAX_MARKED_WORDS);
    prominencesOf(passage, marks).forEach((prominence, at) => {
      const { pattern } = marks[at];
      let found = byPattern.get(pattern);
      found ??= { weight: 0, isWord: true, isInTitle: inTitle.has(pattern), passages: [], prominences: [] };
      found.passages.push(number);
      found.prominences.push(prominence);
      byPattern.set(pattern, found);
    });
  }
  // A word that few passages have tells them apart best.
  for (const found of byPattern.values()) found.weight = Math.log(1 + text.length / new Set(found.passages).size);
  return [...byPattern.values()];
}

function prominencesOf({ text, sections }: Passage, marks: Mark[]): number[] {
  const sectionLines = new Set(sections.map(([offset]) => offset));
  let lineStart = 0;
  return marks.map(({ pattern, start, end, isExact, isPhrase }, at) => {
    const [before, after] = [marks[at - 1], marks[at + 1]] as (Mark | undefined)[];
    const lineBreak = text.slice(before?.start ?? 0, start).lastIndexOf('\n');
    if (lineBreak >= 0) lineStart = (before?.start ?? 0) + lineBreak + 1;
    const touches =
      (before && before.pattern !== pattern && start - before.end <= 1) ||
      (after && after.pattern !== pattern && after.start - end <= 1);
    return (
      (isPhrase ? PROMINENCE.phrase : PROMINENCE.word) +
      (isExact ? PROMINENCE.exact : 0) +
      (touches ? PROMINENCE.adjacent : 0) +
      (sectionLines.has(lineStart) ? PROMINENCE.sectionStart : 0)
    );
  });
}
