import type { Block } from '../../document/Block.js';
import { inReadingOrder } from './columns.js';
import { isSameRow, isSameSize, type Line } from './Line.js';
import { LineJoiner } from './LineJoiner.js';
import type { PdfPage } from './PdfFile.js';
import { runningLines } from './runningLines.js';

const HEADING_SHARE_OF_BODY = 1.15;
const MAX_HEADING_LENGTH = 200;
/** In font sizes, from baseline to baseline: the usual spacing, and double spacing. */
const [CLOSE_LINES, WIDE_LINES] = [1.55, 2.6];
const SENTENCE_END = /[.!?:。！？]["'”’)]?$/;
const RUNS_ON = /^[\p{Ll}\p{Lo}]/u;
const BULLET = /^[•◦▪●■‣\uf0a7\uf0b7] ?/;
const FULL_LINE_LENGTH = 40;

interface Paragraph {
  lines: Line[];
  size: number;
  page: number;
  /** The first of its lines that is on the next page. */
  firstOverleaf?: number;
}

/** Makes headings and paragraphs of the lines of all pages. Each running header comes once, as boilerplate. */
export function blocksOf(pages: readonly PdfPage[]): Block[] {
  const drawn = pages.map(({ lines }) => lines);
  const bodySize = commonestSize(drawn.flat());
  const running = runningLines(pages, bodySize);
  const content = drawn.map((lines) => inReadingOrder(lines.filter((line) => !running.has(line))));
  const joiner = new LineJoiner(content);
  const byPage = paragraphsOf(content);
  const isHeading = ({ size, lines, firstOverleaf }: Paragraph): boolean =>
    size >= HEADING_SHARE_OF_BODY * bodySize &&
    firstOverleaf === undefined &&
    lines.reduce((sum, { text }) => sum + text.length, 0) <= MAX_HEADING_LENGTH &&
    lines.some(({ text }) => /\p{L}{2}/u.test(text));
  const headings = new Set(byPage.flat().filter(isHeading));
  const sizes = [...new Set(Array.from(headings, ({ size }) => Math.round(size)))].sort((a, b) => b - a);

  const blockOf = (paragraph: Paragraph): Block => {
    const { lines, size, page, firstOverleaf } = paragraph;
    const texts = lines.map(({ text }, at) => (at + 1 < lines.length ? joiner.before(text, lines[at + 1].text) : text));
    const text = texts.join('');
    if (headings.has(paragraph))
      return { kind: 'heading', text, page, level: Math.min(sizes.indexOf(Math.round(size)) + 1, 6) };
    if (firstOverleaf)
      return { kind: 'paragraph', text, page, pageTurn: texts.slice(0, firstOverleaf).join('').length };
    return BULLET.test(text)
      ? { kind: 'item', text: text.replace(BULLET, ''), page, depth: 1, isOrdered: false }
      : { kind: 'paragraph', text, page };
  };
  const frame = new Set(Array.from(running, ({ text }) => text));
  return [
    ...byPage.flatMap((paragraphs, at) => [
      ...paragraphs.map(blockOf),
      ...pages[at].entries.map((text): Block => ({ kind: 'paragraph', text, page: at + 1 })),
    ]),
    ...Array.from(frame, (text): Block => ({ kind: 'paragraph', text, isBoilerplate: true })),
  ];
}

/** The font size that most of the text has. */
function commonestSize(lines: readonly Line[]): number {
  const lengths = new Map<number, number>();
  for (const { size, text } of lines) {
    const rounded = Math.round(size * 4) / 4;
    lengths.set(rounded, (lengths.get(rounded) ?? 0) + text.length);
  }
  return [...lengths].sort((a, b) => b[1] - a[1]).at(0)?.[0] ?? 0;
}

/** For each page, the paragraphs that begin on it. A sentence that runs over to the next page stays whole. */
function paragraphsOf(pages: readonly Line[][]): Paragraph[][] {
  const byPage: Paragraph[][] = [];
  pages.forEach((lines, at) => {
    const paragraphs: Paragraph[] = [];
    let open = lines.length > 0 ? takeUnfinished(byPage.at(-1) ?? [], lines[0]) : undefined;
    for (const line of lines.slice(open ? 1 : 0)) {
      if (open && continues(open, line)) open.lines.push(line);
      else paragraphs.push((open = { lines: [line], size: line.size, page: at + 1 }));
    }
    byPage.push(paragraphs);
  });
  return byPage;
}

/** Adds a page's first line to the paragraph that it continues, if there is one, which then goes after the footnotes. */
function takeUnfinished(previous: Paragraph[], line: Line): Paragraph | undefined {
  const at = previous.findLastIndex((paragraph) => paragraph.size > line.size || isSameSize(paragraph, line));
  const paragraph = at < 0 ? undefined : previous[at];
  if (!paragraph || !isSameSize(paragraph, line) || !runsOn(paragraph.lines[paragraph.lines.length - 1], line))
    return undefined;
  previous.push(...previous.splice(at, 1));
  paragraph.firstOverleaf = paragraph.lines.push(line) - 1;
  return paragraph;
}

function continues(paragraph: Paragraph, line: Line): boolean {
  const last = paragraph.lines[paragraph.lines.length - 1];
  // Ending it early leaves the rest of its page free to run over in turn.
  if (paragraph.firstOverleaf && SENTENCE_END.test(last.text)) return false;
  if (isSameRow(last, line)) return true;
  if (!isSameSize(last, line) || BULLET.test(line.text)) return false;
  const drop = (last.baseline - line.baseline) / line.size;
  if (drop < 0 || drop > CLOSE_LINES) return drop <= WIDE_LINES && runsOn(last, line);
  const isLastLine = last.right < line.right - 4 * line.size || line.left > last.left + line.size / 2;
  return !(isLastLine && SENTENCE_END.test(last.text));
}

const runsOn = (last: Line, line: Line): boolean =>
  !SENTENCE_END.test(last.text) &&
  !BULLET.test(line.text) &&
  (RUNS_ON.test(line.text) || (last.text.length >= FULL_LINE_LENGTH && /[\p{L},-]$/u.test(last.text)));
