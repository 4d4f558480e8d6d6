import { isSameRow, type Line } from './Line.js';
import type { PdfPage } from './PdfFile.js';

const MAX_ROWS = 3;
/** In font sizes. A header stands further from the text than lines do from each other. */
const LEAST_GAP = 1.7;
const MARGIN_SHARE = 0.2;
const LEAST_PAGES = 3;
const LARGEST_SHARE_OF_BODY = 1.3;
const NUMBERS = /\d+|^[ivxlc]+$/g;

interface Candidate {
  line: Line;
  /** Its height on the page. */
  place: number;
  /** Its place and its text, without numbers. */
  pattern: string;
}

/** The running headers, footers and page numbers: lines set apart at the edge of a page, which other pages repeat. */
export function runningLines(pages: readonly PdfPage[], bodySize: number): Set<Line> {
  const candidates = pages.map((page) =>
    [...edgeOf(page, 1), ...edgeOf(page, -1)]
      .filter(({ size }) => size <= LARGEST_SHARE_OF_BODY * bodySize)
      .map((line): Candidate => {
        const place = Math.round(line.baseline / 3);
        return { line, place, pattern: `${place} ${line.text.toLowerCase().replace(NUMBERS, '#')}` };
      }),
  );
  const pagesWith = countBy(candidates.flatMap((page) => [...new Set(page.map(({ pattern }) => pattern))]));
  const least = pages.length <= LEAST_PAGES + 1 ? 2 : LEAST_PAGES;
  const repeats = ({ pattern }: Candidate): boolean => (pagesWith.get(pattern) ?? 0) >= least;

  // A header that names the section differs from page to page, but stands where the repeated ones do.
  const placesOf = (page: Candidate[]): number[] => [...new Set(page.map(({ place }) => place))];
  const used = countBy(candidates.flatMap(placesOf));
  const repeated = countBy(candidates.flatMap((page) => placesOf(page.filter(repeats))));
  const isRunningPlace = ({ place }: Candidate): boolean => (repeated.get(place) ?? 0) > 0.6 * (used.get(place) ?? 0);
  return new Set(
    candidates.flatMap((page, at) => {
      const running = new Set(page.filter((each) => repeats(each) || isRunningPlace(each)).map(({ line }) => line));
      // Pages that are alike all over, such as filled-in forms, have no frame around their content.
      return running.size < pages[at].lines.length ? [...running] : [];
    }),
  );
}

/** The outermost rows at the top (1) or the bottom (-1), if they lie in the margin and a gap parts them from the rest. */
function edgeOf({ lines, height }: PdfPage, side: 1 | -1): Line[] {
  const sorted = lines.toSorted((a, b) => side * (b.baseline - a.baseline));
  for (let at = 1, rows = 1; at < sorted.length && rows <= MAX_ROWS; at++) {
    const [outer, inner] = [sorted[at - 1], sorted[at]];
    // On a page that is turned, baselines count down from 0.
    const share = outer.baseline / height + Number(outer.baseline < 0);
    if ((side > 0 ? 1 - share : share) > MARGIN_SHARE) break;
    if (isSameRow(outer, inner)) continue;
    if (Math.abs(outer.baseline - inner.baseline) > LEAST_GAP * outer.size) return sorted.slice(0, at);
    rows++;
  }
  return [];
}

function countBy<Key>(keys: readonly Key[]): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
