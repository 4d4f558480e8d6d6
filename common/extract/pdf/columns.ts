import type { Line } from './Line.js';

const LEAST_ROWS = 2;
/** In font sizes. A narrower column is one of a table. */
const LEAST_WIDTH = 8;
const MAX_COLUMNS = 6;
const FULL_SHARE = 0.65;

/**
 * Most programs draw text in reading order, and that order is kept. Some draw columns row by row across the page, and
 * those are put one after the other. The columns of a table are left as they are.
 */
export function inReadingOrder(lines: readonly Line[], columns = 1): Line[] {
  const ordered: Line[] = [];
  for (let start = 0; start < lines.length;) {
    const [line, next] = [lines[start], lines.at(start + 1)];
    let end = start + 1;
    if (!next || !liesBeside(line, next) || columns === MAX_COLUMNS) {
      ordered.push(lines[start++]);
      continue;
    }
    // The first line of a column may be indented.
    const gutter = Math.max(line.right, next.left - 2 * next.size);
    while (end < lines.length && goesOnDown(lines[end - 1], lines[end], gutter)) end++;
    const run = lines.slice(start, end);
    const [left, right] = [run.filter((each) => each.left < gutter), run.filter((each) => each.left >= gutter)];
    const areColumns = isProse(left) && isProse(right);
    for (const each of areColumns ? [...left, ...inReadingOrder(right, columns + 1)] : run) ordered.push(each);
    start = end;
  }
  return ordered;
}

const liesBeside = (line: Line, next: Line): boolean =>
  next.left > line.right && Math.abs(next.baseline - line.baseline) < line.size;

function goesOnDown(previous: Line, line: Line, gutter: number): boolean {
  const crosses = line.left < gutter && line.right > gutter + 2 * line.size;
  return !crosses && line.baseline < previous.baseline + line.size;
}

/** Prose fills most of its lines, and its sentences run on from one to the next. */
function isProse(lines: readonly Line[]): boolean {
  const widest = lines.reduce((most, { left, right }) => Math.max(most, right - left), 0);
  const full = lines.filter(
    ({ left, right, size }) => right - left >= Math.max(FULL_SHARE * widest, LEAST_WIDTH * size),
  );
  const runOn = lines.filter(({ text }) => /^[\p{Ll}\p{Lo}]/u.test(text));
  return full.length >= Math.max(LEAST_ROWS, lines.length / 2) && runOn.length >= lines.length / 3;
}
