import { hashText, type DocumentUnits } from '../../common/index.js';
import { Lines } from '../support/Lines.js';
import { sharedTitles, type TitledPage, titledPage } from './sharedTitles.js';

/** A line is part of the template when this share of the sample has it. */
const LEAST_SHARE = 0.5;
/** A few pages easily agree by chance. */
const LEAST_SHARE_OF_FEW = 0.75;
/** A line of this length is a sentence rather than a label. */
const PROSE_LENGTH = 40;
/** Copies of one page repeat their content too, so the pages must have this many titles, or be many. */
export const LEAST_TITLES = 3;
const MANY_PAGES = 12;
/** Templates lie around the content, so only this many lines at each end of a page are looked at. */
const EDGE_LINES = 300;

/** The lines that the pages of one host repeat. */
export interface Template {
  /** Stands for the log records that it was learned from. */
  sampleId: number;
  sampleSize: number;
  /** Hashes, in rising order. The negative ones mark titles that many pages share. */
  lines: number[];
}

/** All that learning keeps of a sampled page. */
export interface SampledPage extends TitledPage {
  lines: Float64Array;
  /** Of each line. Headings and marked boilerplate count as empty, since they are not the page's text. */
  lengths: Uint32Array;
}

export function sampledPage(page: DocumentUnits): SampledPage {
  const { blocks } = page;
  const all = new Lines(page);
  const lengths = new Map<string, number>();
  for (let number = 0; number < all.count; number++) {
    if (number >= EDGE_LINES && number < all.count - EDGE_LINES) continue;
    const line = all.at(number);
    lengths.set(line, blocks.headingLevel(number) > 0 || blocks.isBoilerplate(number) ? 0 : line.length);
  }
  return {
    ...titledPage(page, all),
    lines: Float64Array.from(lengths.keys(), hashText),
    lengths: Uint32Array.from(lengths.values()),
  };
}

export function repeatedLines(pages: SampledPage[]): number[] {
  const titlesByLine = new Map<number, number[]>();
  for (const { title, lines } of pages) {
    for (const line of lines) {
      if (!titlesByLine.get(line)?.push(title)) titlesByLine.set(line, [title]);
    }
  }
  const isFew = pages.length < MANY_PAGES;
  const isRepeated = (titles: number[]): boolean =>
    titles.length >= pages.length * (isFew ? LEAST_SHARE_OF_FEW : LEAST_SHARE) &&
    (titles.length >= MANY_PAGES || new Set(titles).size >= LEAST_TITLES);
  const repeated = new Set([...titlesByLine].flatMap(([line, titles]) => (isRepeated(titles) ? [line] : [])));
  const content = new Set(isFew ? pages.flatMap((page) => sharedContent(page, repeated)) : []);
  const lines = [...repeated].filter((line) => !content.has(line));
  return [...sharedTitles(pages, new Set(lines)), ...lines].sort((a, b) => a - b);
}

/** If repeated lines are most of a page's text, its sentences are content. If they are all of it, so is the longest. */
function sharedContent({ lines, lengths }: SampledPage, repeated: ReadonlySet<number>): number[] {
  const total = lengths.reduce((sum, length) => sum + length, 0);
  const own = lengths.reduce((sum, length, at) => (repeated.has(lines[at]) ? sum : sum + length), 0);
  if (own * 2 >= total) return [];
  const least = own > 0 ? PROSE_LENGTH : Math.min(PROSE_LENGTH, Math.max(...lengths));
  return [...lines].filter((_, at) => lengths[at] >= least);
}
