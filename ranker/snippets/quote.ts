import { clip } from '../../common/index.js';
import { type Mark, type Range, rangesOf } from './QueryMarker.js';
import type { Sentence } from './sentences.js';

/** A snippet takes sentences up to about this length. */
const SNIPPET_LENGTH = 260;
/** A single sentence is shown whole up to this length, and so is the one that follows a very short snippet. */
const LONGEST_SNIPPET = 400;
const SHORT_SNIPPET = 90;
/** Where a sentence must be cut, this much is shown before the first mark. */
const LEAD_LENGTH = 60;
const LABEL_LENGTH = 20;
const ELLIPSIS = '…';
/** As shares of a word's weight, but for the first, which is a share of the sentence's worth. */
const WORTH = { fragment: 0.7, exact: 0.15, adjacent: 0.3, phrase: 1 };

const SENTENCE_END = /[\p{Sentence_Terminal}:][)"'”]?$/u;

export interface Quote {
  snippet: string;
  highlights: Range[];
  /** Where the first mark of its best sentence is in the text. */
  focus?: number;
}

interface Candidate extends Sentence {
  /** Its place among the sentences. */
  number: number;
  marks: Mark[];
  /** It is neither a sentence nor code, but such as a label or a cell. */
  isFragment: boolean;
  /** It is only a piece of its sentence. */
  isCutBefore?: boolean;
  isCutAfter?: boolean;
}

/** Chooses the sentences that best cover the query, and adds those around them for as long as there is room. Each sentence is worth `decay` less than the one before. */
export function quote(
  text: string,
  sentences: Sentence[],
  marks: Mark[],
  weightOf: (pattern: number) => number,
  decay: number,
): Quote {
  let next = 0;
  const all = sentences.map(({ start, end, isCode, isHeading }, number): Candidate => {
    while (next < marks.length && marks[next].start < start) next++;
    const first = next;
    while (next < marks.length && marks[next].start < end) next++;
    const isFragment = !isCode && !SENTENCE_END.test(text.slice(Math.max(start, end - 2), end));
    const candidate = { start, end, isCode, isHeading, isFragment, number, marks: marks.slice(first, next) };
    return end - start > LONGEST_SNIPPET ? bestPiece(text, candidate, weightOf) : candidate;
  });
  const chosen: Candidate[] = [];
  const shown = new Set<number>();
  let length = 0;
  const take = (candidate: Candidate): void => {
    chosen.push(candidate);
    length += lengthOf(candidate) + 1;
    for (const { pattern } of candidate.marks) shown.add(pattern);
  };
  for (;;) {
    let [best, highest]: [Candidate | undefined, number] = [undefined, 0];
    for (const candidate of all) {
      if (candidate.marks.length === 0 || length + lengthOf(candidate) > LONGEST_SNIPPET) continue;
      const share = (candidate.isFragment || candidate.isCode ? WORTH.fragment : 1) / (1 + decay * candidate.number);
      const worth = worthOf(candidate.marks, shown, weightOf) * share;
      if (worth > highest) [best, highest] = [candidate, worth];
    }
    if (!best) break;
    take(best);
    if (length >= SNIPPET_LENGTH) break;
  }
  if (chosen.length === 0 && all.length > 0) take(all[0]);
  for (const step of [1, -1]) {
    const core = chosen.length;
    for (let at = chosen.at(0)?.number ?? -1; at >= 0 && at < all.length; at += step) {
      if (chosen.includes(all[at])) continue;
      const isApart = all[at].isCutBefore || all[at].isCutAfter || all[at].start - (all[at - step]?.end ?? 0) > 1;
      if (isApart && length >= SHORT_SNIPPET) break;
      if (length + lengthOf(all[at]) > (length < SHORT_SNIPPET && step > 0 ? LONGEST_SNIPPET : SNIPPET_LENGTH)) break;
      take(all[at]);
    }
    // A label such as "Note" belongs to what is left out.
    while (chosen.length > core && !chosen[0].isFragment && isLabel(chosen[chosen.length - 1])) chosen.pop();
  }
  const focus = chosen.at(0)?.marks.at(0)?.start;
  return {
    focus,
    ...join(
      text,
      chosen.sort((a, b) => a.number - b.number),
    ),
  };
}

const isLabel = (candidate: Candidate): boolean =>
  candidate.isFragment && candidate.marks.length === 0 && lengthOf(candidate) < LABEL_LENGTH;
const lengthOf = ({ start, end }: Sentence): number => end - start;

/** Of the words that are not shown yet. */
function worthOf(marks: Mark[], shown: ReadonlySet<number>, weightOf: (pattern: number) => number): number {
  const worths = new Map<number, number>();
  marks.forEach(({ pattern, start, isExact, isPhrase }, at) => {
    if (shown.has(pattern)) return;
    const isAdjacent = at > 0 && marks[at - 1].pattern !== pattern && start - marks[at - 1].end <= 1;
    const worth = 1 + (isExact ? WORTH.exact : 0) + (isAdjacent ? WORTH.adjacent : 0) + (isPhrase ? WORTH.phrase : 0);
    worths.set(pattern, Math.max(worths.get(pattern) ?? 0, worth));
  });
  let sum = 0;
  for (const [pattern, worth] of worths) sum += worth * weightOf(pattern);
  return sum;
}

const NONE: ReadonlySet<number> = new Set();

/** The stretch of an overlong sentence whose marks are worth most, from the start of a word to the end of one. */
function bestPiece(text: string, sentence: Candidate, weightOf: (pattern: number) => number): Candidate {
  const { marks } = sentence;
  let [from, reach, highest] = [sentence.start, sentence.start, 0];
  for (let first = 0, end = 0; first < marks.length; first++) {
    end = Math.max(end, first + 1);
    while (end < marks.length && marks[end].end - marks[first].start <= SNIPPET_LENGTH - LEAD_LENGTH) end++;
    const worth = worthOf(marks.slice(first, end), NONE, weightOf);
    if (worth > highest) [from, reach, highest] = [marks[first].start, marks[end - 1].end, worth];
  }
  const lead = Math.max(sentence.start, from - LEAD_LENGTH);
  const space = lead === sentence.start ? -1 : text.slice(lead, from).indexOf(' ');
  const start = space >= 0 ? lead + space + 1 : clip(text, lead).length;
  const wanted = Math.min(Math.max(start + SNIPPET_LENGTH, reach), start + LONGEST_SNIPPET - 1, sentence.end);
  const limit = clip(text, wanted).length;
  const lastSpace = limit === sentence.end ? -1 : text.lastIndexOf(' ', limit);
  const end = lastSpace >= Math.max(reach, limit - LEAD_LENGTH) ? lastSpace : limit;
  const within = marks.filter((mark) => mark.start >= start && mark.start < end);
  return {
    ...sentence,
    start,
    end,
    marks: within,
    isCutBefore: start > sentence.start,
    isCutAfter: end < sentence.end,
  };
}

/** An ellipsis stands for what is left out between or within sentences. Each line of code stays a line. */
function join(text: string, chosen: Candidate[]): Quote {
  let snippet = '';
  const highlights: Range[] = [];
  chosen.forEach(({ start, end, marks, isCode, isCutBefore }, at) => {
    const last = at > 0 ? chosen[at - 1] : undefined;
    if (last) {
      const space = isCode || last.isCode ? '\n' : ' ';
      if (start - last.end > 1) snippet += space + ELLIPSIS + space;
      else if (start > last.end) snippet += space;
    } else if (isCutBefore) snippet += `${ELLIPSIS} `;
    const shift = snippet.length - start;
    for (const range of rangesOf(marks)) highlights.push([range[0] + shift, Math.min(range[1], end) + shift]);
    snippet += text.slice(start, end);
  });
  return { snippet: chosen.at(-1)?.isCutAfter ? `${snippet} ${ELLIPSIS}` : snippet, highlights };
}
