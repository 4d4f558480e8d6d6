import type { Blocks } from '../../../document/Blocks.js';
import type { DocumentMetadata } from '../../../document/Document.js';
import { calendarDay, findDates, isoDay, parseDate } from '../../../document/writtenDates.js';
import { type Dateline, DAY_MS, findDatelines, isSameDay } from './datelines.js';
import type { DateMarkup } from './DateMarkup.js';
import { linkedDates } from './linkedData.js';

export interface DatedPage {
  url: string;
  /** The start of its markup. */
  head: string;
  title: string;
  language: string;
  blocks: Blocks;
  markup: DateMarkup;
  /** A date in these is that of a picture. */
  pictureLines: ReadonlySet<number>;
}

/** How many lines above and below its title a page's own date may stand. */
const [LINES_ABOVE, LINES_BELOW] = [4, 8];
/** So many days, each this close to the next, are a list of other pages or of events. */
const [LIST_DAYS, LIST_GAP] = [3, 6];
/** An empty date is often written as the first day of 1970, and a web page is younger than that. */
const EARLIEST = Date.UTC(1970, 0, 3);
const MAX_TITLE_LINE = 1000;
const MAX_ZONE_MS = DAY_MS / 2;
const DAY_IN_PATH = /(?<![\da-z])((?:19|20)\d\d)([-/_]?)(\d\d)\2(\d\d)(?![\da-z])/i;
const MONTH_IN_PATH = /\/((?:19|20)\d\d)\/(\d\d)\/(?!page\/|index\.)[^/]/;
const BUILD_NOTE = /<!--[^>]{0,80}?\b(?:generated|built|created)\b([^>]{0,120})/i;

/** When a page was published and changed, by the best evidence that it has. With none that is good, it has no date. */
export function pageDates(page: DatedPage): Pick<DocumentMetadata, 'date' | 'modified'> {
  const { blocks, markup, language } = page;
  const linked = linkedDates(markup.linkedData);
  const firstOf = (first: string[], second: string[] = []): number | undefined =>
    first
      .concat(second)
      .map((value) => parseDate(value, language))
      .find((time) => time !== undefined && time >= EARLIEST);
  const datelines = findDatelines(blocks, markup.marks, language).filter(
    ({ line, role }) => role ?? !page.pictureLines.has(line),
  );
  const byTitle = besideTitle(datelines, page);
  const addressed = byAddress(page.url, byTitle, datelines);
  const shown = [addressed, byTitle.find(({ role }) => role !== 'modified')?.time];

  const date =
    onShownDay(firstOf(markup.declared.published, linked.published), shown) ??
    addressed ??
    byTitle.find(({ role }) => role === 'published')?.time ??
    unlessBuildTime(firstOf(markup.declared.plain), page.head) ??
    byTitle.find(({ role }) => !role)?.time ??
    onlyDay(datelines.filter(({ role, line }) => role === 'published' && !blocks.isBoilerplate(line)));
  const modified =
    firstOf(markup.declared.modified, linked.modified) ??
    byTitle.find(({ role }) => role === 'modified')?.time ??
    onlyDay(datelines.filter(({ role }) => role === 'modified'));
  return { date, modified };
}

/** Markup often has the time in UTC, which may be on another day than the one that the page shows. */
function onShownDay(time: number | undefined, shown: (number | undefined)[]): number | undefined {
  if (time === undefined || time % DAY_MS === 0) return time;
  const days = shown.filter((each) => each !== undefined);
  if (days.some((day) => isSameDay(day, time))) return time;
  return days.find((day) => isSameDay(day, time - MAX_ZONE_MS) || isSameDay(day, time + MAX_ZONE_MS)) ?? time;
}

function onlyDay(datelines: Dateline[]): number | undefined {
  return datelines.every(({ time }) => isSameDay(time, datelines[0].time)) ? datelines.at(0)?.time : undefined;
}

/** The datelines that belong to the page's title and to no other heading, the nearest first. */
function besideTitle(datelines: Dateline[], { blocks, title }: DatedPage): Dateline[] {
  const titleLine = datelines.length > 0 ? lineOfTitle(blocks, title) : -1;
  if (titleLine < 0) return [];
  let [first, last] = [titleLine, titleLine];
  while (first > Math.max(0, titleLine - LINES_ABOVE) && (first === titleLine || !blocks.headingLevel(first))) first--;
  // A heading straight after the title is a subtitle, unless it has a date of its own or the like of it follow.
  const endsByline = (line: number): boolean =>
    blocks.headingLevel(line) > 0 && (line > titleLine + 1 || repeatsWithDate(line, datelines, blocks));
  while (last < titleLine + LINES_BELOW && !endsByline(last + 1)) last++;
  const isClock = ({ line, role }: Dateline): boolean =>
    !role &&
    line < titleLine &&
    blocks.isBoilerplate(line) &&
    (line < titleLine - 1 || !blocks.isBoilerplate(titleLine));
  const near = datelines.filter((each) => each.line >= first && each.line <= last && !isClock(each));
  const distance = ({ line }: Dateline): number => (line === titleLine ? Infinity : Math.abs(line - titleLine - 0.25));
  const list = near.find((each) => startsList(each, datelines));
  return near
    .filter(({ line, role }) => (line !== titleLine || role) && !(list && role === list.role && line >= list.line))
    .sort((a, b) => distance(a) - distance(b));
}

/** Whether a later heading of the same level has a date at it too. */
function repeatsWithDate(heading: number, datelines: Dateline[], blocks: Blocks): boolean {
  const isLikeIt = (line: number): boolean =>
    line > heading && blocks.headingLevel(line) === blocks.headingLevel(heading);
  return datelines.some(({ line }) => !blocks.isBoilerplate(line) && [line, line - 1, line - 2].some(isLikeIt));
}

function startsList(start: Dateline, datelines: Dateline[]): boolean {
  const days = new Set<string>();
  let { line } = start;
  for (const each of datelines) {
    if (each.line < line || each.role !== start.role) continue;
    if (each.line > line + LIST_GAP) break;
    days.add(isoDay(each.time));
    line = each.line;
  }
  return days.size >= LIST_DAYS;
}

/** The longest heading that the title holds, since a site's name is often a heading too. Else the main heading. */
function lineOfTitle(blocks: Blocks, title: string): number {
  const lines = blocks.text.split('\n', MAX_TITLE_LINE);
  const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]+/gu, '');
  const named = lettersOf(title);
  let best = { line: -1, score: 0 };
  lines.forEach((text, line) => {
    const level = blocks.headingLevel(line);
    if (level === 0 || text.length > 2 * title.length) return;
    const letters = lettersOf(text);
    const score = named.includes(letters) ? letters.length * (blocks.isBoilerplate(line) ? 0.3 : 1) : 0;
    if (score > best.score) best = { line, score };
  });
  if (best.line >= 0 && !blocks.isBoilerplate(best.line)) return best.line;
  const main = blocks.mainHeading();
  return lines.findIndex((text, line) => text === main && blocks.headingLevel(line) > 0);
}

/** An address has the day on which it was made, so a date in the page that is about the same is the better one. */
function byAddress(url: string, byTitle: Dateline[], datelines: Dateline[]): number | undefined {
  const path = url.slice(url.indexOf('/', 'https://'.length)).split('?', 1)[0];
  const [, year, , month, day] = DAY_IN_PATH.exec(path) ?? [];
  const time = year ? calendarDay(Number(year), Number(month), Number(day)) : undefined;
  const shown = [...byTitle, ...datelines].filter(({ role }) => role !== 'modified');
  if (time === undefined) {
    const inMonth = MONTH_IN_PATH.exec(path)?.slice(1).join('-');
    return inMonth ? shown.find((each) => isoDay(each.time).startsWith(inMonth))?.time : undefined;
  }
  if (byTitle.some(({ role }) => role === 'published')) return undefined;
  const own = shown.find((each) => isSameDay(each.time, time));
  return (own ?? byTitle.find((each) => !each.role && Math.abs(each.time - time) < 2 * DAY_MS))?.time ?? time;
}

/** Generators put the day of a build into a meta tag, and say so in a comment. */
function unlessBuildTime(time: number | undefined, head: string): number | undefined {
  const note = time === undefined ? undefined : BUILD_NOTE.exec(head)?.[1];
  if (time === undefined || note === undefined) return time;
  const built = findDates(note).at(0);
  return built && !isSameDay(built.time, time) ? time : undefined;
}
