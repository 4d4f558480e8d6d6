import type { Passage } from '../../indexer/index.js';

/** A sentence, a line of code, or a line that is neither, such as a cell. */
export interface Sentence {
  start: number;
  end: number;
  isCode: boolean;
  /** It is a heading, or the line that its section is named by. */
  isHeading: boolean;
}

/** A full stop before a small letter ends no sentence. Other scripts' stops need no space after them. */
const SENTENCE_END = /[.!?؟۔।։።][)\]"'’”»]* (?![a-zß-öø-ÿа-я])|[。！？][」』）”]*/g;
/** Initials, the number of an item, and short forms such as "e.g." and "Dr.". */
const ABBREVIATION = /(?:^\d{1,2}|(?:^|[\s(.])(?:\p{L}|[DMS]r|Mr?s|Prof|St|N[or]|Fig|vs|cf|ca|bzw|vgl|al))$/u;
const ABBREVIATION_LENGTH = 6;

/** Cuts a stretch of a passage into sentences. */
export function sentencesOf(
  { text, sections, headings = [], code = [] }: Passage,
  from: number,
  to: number,
): Sentence[] {
  const sentences: Sentence[] = [];
  let nextCode = code.findIndex((offset) => offset >= from) >>> 0;
  for (let start = from, end; start < Math.min(to, text.length); start = end + 1) {
    end = Math.min(text.indexOf('\n', start) >>> 0, text.length, to);
    if (code[nextCode] === start) {
      for (; code[nextCode] < end; nextCode++) {
        const lineEnd = code[nextCode + 1] < end ? code[nextCode + 1] - 1 : end;
        sentences.push({ start: code[nextCode], end: lineEnd, isCode: true, isHeading: false });
      }
      continue;
    }
    const line = text.slice(start, end);
    const isHeading =
      headings.includes(start) || sections.some(([offset, , heading]) => offset === start && heading === line);
    if (isHeading) sentences.push({ start, end, isCode: false, isHeading });
    else if (line !== '') addSentences(sentences, line, start);
  }
  return sentences;
}

function addSentences(sentences: Sentence[], line: string, offset: number): void {
  let start = 0;
  const add = (end: number): number =>
    sentences.push({ start: offset + start, end: offset + end, isCode: false, isHeading: false });
  SENTENCE_END.lastIndex = 0;
  for (let stop; (stop = SENTENCE_END.exec(line));) {
    const before = line.slice(Math.max(start, stop.index - ABBREVIATION_LENGTH), stop.index);
    if (line[stop.index] === '.' && ABBREVIATION.test(before)) continue;
    add(stop.index + stop[0].trimEnd().length);
    start = stop.index + stop[0].length;
  }
  if (start < line.length) add(line.length);
}
