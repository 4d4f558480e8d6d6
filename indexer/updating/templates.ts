import { hashText, type PageContent } from '../../common/index.js';
import { linesOf } from '../building/pageLayout.js';

export const SAMPLE_SIZE = 32;
/** A line is part of the template when this share of the sample has it. */
const LEAST_SHARE = 0.5;
/** Copies of one page repeat their content too, so the pages must have this many titles, or be many. */
const LEAST_TITLES = 3;
const MANY_PAGES = 12;
/** Templates lie around the content, so only this many lines at each end of a page are looked at. */
const EDGE_LINES = 300;

/** The lines that the pages of one host repeat. */
export interface Template {
  /** Stands for the log records that it was learned from. */
  sampleId: number;
  sampleSize: number;
  /** Hashes, in rising order. */
  lines: number[];
}

/** The pages of a host with the lowest key hashes. It does not depend on the order in which they came. */
export class Sample {
  private readonly keys: number[] = [];
  readonly sequences: number[] = [];

  offer(key: number, sequence: number): void {
    const { keys, sequences } = this;
    if (keys.length === SAMPLE_SIZE && key > keys[SAMPLE_SIZE - 1]) return;
    const at = keys.findLastIndex((other) => other < key) + 1;
    keys.splice(at, 0, key);
    sequences.splice(at, 0, sequence);
    keys.length = sequences.length = Math.min(keys.length, SAMPLE_SIZE);
  }

  get id(): number {
    return hashText(this.sequences.join());
  }

  get canTeach(): boolean {
    return this.keys.length >= LEAST_TITLES;
  }
}

/** All that learning keeps of a sampled page. */
export interface SampledPage {
  title: number;
  lines: Float64Array;
}

export function sampledPage(content: PageContent): SampledPage {
  const lines = linesOf(content).filter((_, number, all) => number < EDGE_LINES || number >= all.length - EDGE_LINES);
  return { title: hashText(content.title), lines: Float64Array.from(new Set(lines), hashText) };
}

export function repeatedLines(pages: SampledPage[]): number[] {
  const titlesByLine = new Map<number, number[]>();
  for (const { title, lines } of pages) {
    for (const line of lines) {
      if (!titlesByLine.get(line)?.push(title)) titlesByLine.set(line, [title]);
    }
  }
  const isRepeated = (titles: number[]): boolean =>
    titles.length >= pages.length * LEAST_SHARE &&
    (titles.length >= MANY_PAGES || new Set(titles).size >= LEAST_TITLES);
  return [...titlesByLine].flatMap(([line, titles]) => (isRepeated(titles) ? [line] : [])).sort((a, b) => a - b);
}
