import { clip } from '../../common/index.js';
import type { IndexedPage, Passage } from '../../indexer/index.js';
import { type Mark, type QueryMarker, type Range, rangesOf } from './QueryMarker.js';

const SNIPPET_LENGTH = 260;
/** Marks count as one passage within this many characters. */
const SPAN_LENGTH = 130;
/** How far back a snippet reaches for the start of a sentence, and else for some context. */
const SENTENCE_REACH = 100;
const LEAD_LENGTH = 40;
/** More than a part of the content can hold. Only boilerplate, which is stored whole, reaches it. */
const MAX_MARKED_WORDS = 20_000;
const ELLIPSIS = '…';
const WORTH = { word: 1, exact: 0.2, phrase: 2, repeat: 0.02, adjacent: 0.4, sectionStart: 0.5 };

export interface Section {
  /** The fragment that leads to it, without the # and not escaped. */
  anchor: string;
  heading: string;
}

export interface Snippet {
  snippet: string;
  highlights: Range[];
  section?: Section;
}

/** The passages that best cover the query. The description stands in when the body has no match. */
export function makeSnippet(
  { description, language }: IndexedPage,
  passage: Passage | undefined,
  marker: QueryMarker,
): Snippet {
  const marks = passage ? marker.marks(passage.text, language, MAX_MARKED_WORDS) : [];
  if (passage && marks.length > 0) return quote(passage, marks);
  if (description !== '') return quote({ text: description, sections: [] }, marker.marks(description, language));
  return quote({ text: passage?.text ?? '', sections: [] }, []);
}

function quote(passage: Passage, marks: Mark[]): Snippet {
  const text = passage.text.trimEnd();
  const best = bestSpan(passage, marks);
  let cuts = [widen(text, best, SNIPPET_LENGTH)];
  const shown = new Set(marks.filter((mark) => isWithin(mark, cuts[0])).map(({ pattern }) => pattern));
  const unshown = marks.filter(
    ({ pattern, start }) => !shown.has(pattern) && (start < cuts[0][0] || start >= cuts[0][1]),
  );
  if (unshown.length > 0) {
    const spans = [best, bestSpan(passage, unshown)].sort((a, b) => a[0] - b[0]);
    const [first, second] = spans.map((span) => widen(text, span, SNIPPET_LENGTH / 2));
    cuts = second[0] <= first[1] ? [[first[0], Math.max(first[1], second[1])]] : [first, second];
  }

  let snippet = cuts[0][0] > 0 && !startsSentence(text, cuts[0][0]) ? `${ELLIPSIS} ` : '';
  const highlights: Range[] = [];
  for (const [start, end] of cuts) {
    const shift = snippet.length - start;
    for (const range of rangesOf(marks.filter((mark) => mark.start >= start && mark.start < end))) {
      highlights.push([range[0] + shift, Math.min(range[1], end) + shift]);
    }
    snippet += text.slice(start, end).replaceAll('\n', ' ') + (end < text.length ? ` ${ELLIPSIS} ` : '');
  }
  const section = marks.length > 0 ? passage.sections.findLast(([offset]) => offset <= best[0]) : undefined;
  return { snippet: snippet.trimEnd(), highlights, section: section && { anchor: section[1], heading: section[2] } };
}

const isWithin = (mark: Mark, [start, end]: Range): boolean => mark.start >= start && mark.end <= end;

/** The run of marks that is worth most. A word that the passage has less often is worth more. */
function bestSpan({ text, sections }: Passage, marks: Mark[]): Range {
  const counts = new Map<number, number>();
  for (const { pattern } of marks) counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
  const sectionLines = sections.flatMap(([start]): Range[] => (start < 0 ? [] : [[start, text.indexOf('\n', start)]]));
  let best: Range = [0, 0];
  let bestWorth = 0;
  marks.forEach((first, from) => {
    const seen = new Set<number>();
    let worth = sectionLines.some((line) => isWithin(first, line)) ? WORTH.sectionStart : 0;
    let end = first.end;
    for (let at = from; at < marks.length && (at === from || marks[at].end - first.start <= SPAN_LENGTH); at++) {
      const { pattern, start, isExact, isPhrase } = marks[at];
      if (seen.has(pattern)) {
        worth += WORTH.repeat;
        continue;
      }
      seen.add(pattern);
      worth += (isPhrase ? WORTH.phrase : WORTH.word) * (1 + 1 / (1 + (counts.get(pattern) as number)));
      if (isExact) worth += WORTH.exact;
      if (at > from && start - marks[at - 1].end <= 1) worth += WORTH.adjacent;
      end = Math.max(end, marks[at].end);
    }
    if (worth > bestWorth) [best, bestWorth] = [[first.start, end], worth];
  });
  return best;
}

function startsSentence(text: string, at: number): boolean {
  return at === 0 || /(?:[\n。！？]|[.!?] )$/.test(text.slice(Math.max(0, at - 2), at));
}

/** Grows a span to about `length`, from the start of a sentence or a word to the end of a word. */
function widen(text: string, [spanStart, spanEnd]: Range, length: number): Range {
  const room = Math.max(0, length - (spanEnd - spanStart));
  const earliest = Math.max(0, spanStart - Math.min(SENTENCE_REACH, room));
  let start = spanStart;
  while (start > earliest && !startsSentence(text, start)) start--;
  if (!startsSentence(text, start)) {
    const lead = Math.max(earliest, spanStart - LEAD_LENGTH);
    const space = text.slice(lead, spanStart).indexOf(' ');
    start = space >= 0 ? lead + space + 1 : clip(text, lead).length;
  }
  const limit = clip(text, Math.min(Math.max(start + length, spanEnd), start + 2 * SNIPPET_LENGTH)).length;
  if (limit === text.length) return [start, limit];
  const tailStart = Math.max(spanEnd, limit - LEAD_LENGTH);
  const lastSpace = text.slice(tailStart, limit + 1).search(/\s\S*$/);
  return [start, lastSpace >= 0 ? tailStart + lastSpace : limit];
}
