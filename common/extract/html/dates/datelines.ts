import { Kind, KIND_MASK } from '../../../document/blockColumns.js';
import type { Blocks } from '../../../document/Blocks.js';
import { findDates, parseDate } from '../../../document/writtenDates.js';
import type { DateRole, MarkedDate } from './DateMarkup.js';

/** A date that stands by itself or with a few words, as in a byline, and not in a sentence. */
export interface Dateline {
  line: number;
  time: number;
  /** What its label or its markup says that it is. */
  role?: DateRole;
}

interface Line {
  line: number;
  text: string;
  previous: string;
  /** Where it ends in the page's text. */
  end: number;
}

const MAX_LINE_LENGTH = 200;
/** Of the rest of the line, where the date has no label. */
const MAX_OTHER_LENGTH = 110;
const LABEL_LENGTH = 40;
const LABEL_WORDS = 4;
const LEAST_PROSE_LENGTH = 60;

const label = (words: string): RegExp =>
  new RegExp(`(?<!\\p{L})(?:${words})(?:[^\\p{L}]+\\p{L}+){0,4}[^\\p{L}]*$`, 'iu');

const PUBLISHED = label(
  'published|posted|written|created|submitted|release date|^date(?=:|\\s*$)|veröffentlicht|erstellt|geschrieben|' +
    'publiziert|^datum|publié|posté|publicad[oa]|pubblicato|gepubliceerd|geplaatst|opublikowano|опубликовано|' +
    '发布(?:时间|日期|于)?|公開日?|投稿日',
);
const EDITED = label(
  'edited|modified|changed|revised|reviewed|bearbeitet|geändert|änderung|stand(?=:)|modifiée?|modification|' +
    'modificad[oa]|modifica(?:to)?|editó|gewijzigd|bewerkt|изменено|修改(?:时间|于)?',
);
const UPDATED = label(
  'updated?|aktualisiert|aktualisierung|mise? à jour|actualizad[oa]|actualización|atualizad[oa]|aggiornato|' +
    'bijgewerkt|обновлено|(?:最后|最終)?更新(?:时间|日|于)?',
);
/** The day of a build, a clock, a right or an event. */
const NOT_OF_THE_PAGE = label(
  'generated|built|build|compiled|rendered|printed|retrieved|accessed|today|now|current|server time|copyright|©|' +
    'expires?|until|since|due|deadline|when|starts?|ends?|born|died|joined|valid|version|generiert|heute|bis|seit|' +
    "termin|aujourd'hui|généré|hoy",
);
const SENTENCE_END = /[.!?]$/;
/** Of all sentences with a date, only those such as "This page was last edited on…" are read. */
const NAMES_THE_PAGE = /\b(?:page|entry|post|article|document|seite|beitrag|eintrag|artikel|p[aá]gina|entrada|last)\b/i;
/** Every form of a date has one of these, and few other lines do. */
const YEAR_OR_SHORT_DATE = /(?:19|20)\d\d(?!\d)|\d\d[./]\d\d[./]\d\d/g;
const MAX_LINES_READ = 60;

/** In the order of their lines. In a page that is full of dates, only the first and the last are read. */
export function findDatelines(blocks: Blocks, marks: MarkedDate[], language: string): Dateline[] {
  const datelines: Dateline[] = [];
  const lines = linesWithYears(blocks);
  if (lines.length > MAX_LINES_READ) lines.splice(MAX_LINES_READ - 5, lines.length - MAX_LINES_READ);
  for (const each of lines) datelines.push(...readLine(each, blocks, language));
  for (const { line, value, role } of marks) {
    const time = parseDate(value, language);
    if (time === undefined) continue;
    const written = datelines.find((each) => each.line === line && isSameDay(each.time, time));
    if (written) Object.assign(written, { time }, role && { role });
    else if (role ?? !lines.some((each) => each.line === line)) datelines.push({ line, time, role });
  }
  return datelines.sort((a, b) => a.line - b.line);
}

export const DAY_MS = 86_400_000;

export const isSameDay = (a: number, b: number): boolean => Math.floor(a / DAY_MS) === Math.floor(b / DAY_MS);

function readLine({ line, text, previous, end: lineEnd }: Line, blocks: Blocks, language: string): Dateline[] {
  const dates = findDates(text, language);
  if (dates.length === 0) return [];
  const isInFooter = /©|copyright/i.test(text) || (blocks.isBoilerplate(line) && !hasProseAfter(line, lineEnd, blocks));
  const isRow = (blocks.columns.codes[line] & KIND_MASK) === Kind.row;
  return dates.flatMap(({ time, start, end }, at): Dateline[] => {
    const before = start === 0 && previous.length <= LABEL_LENGTH ? previous : text.slice(dates[at - 1]?.end, start);
    const words = before.slice(-LABEL_LENGTH);
    const isSentence = SENTENCE_END.test(text) && before.split(' ').length > LABEL_WORDS;
    if (isSentence && !NAMES_THE_PAGE.test(before)) return [];
    if (EDITED.test(words)) return [{ line, time, role: 'modified' }];
    // Generators put the time of a build into the footer with just this word.
    if (UPDATED.test(words)) return isInFooter ? [] : [{ line, time, role: 'modified' }];
    if (NOT_OF_THE_PAGE.test(words)) return [];
    if (PUBLISHED.test(words)) return [{ line, time, role: 'published' }];
    return isRow || isInFooter || text.length - (end - start) > MAX_OTHER_LENGTH ? [] : [{ line, time }];
  });
}

function hasProseAfter(line: number, lineEnd: number, blocks: Blocks): boolean {
  for (let next = line + 1, start = lineEnd + 1; next < blocks.lineCount; next++) {
    const end = next + 1 < blocks.lineCount ? blocks.text.indexOf('\n', start) : blocks.text.length;
    if (end - start >= LEAST_PROSE_LENGTH && !blocks.isBoilerplate(next)) return true;
    start = end + 1;
  }
  return false;
}

function linesWithYears({ text, columns }: Blocks): Line[] {
  const lines: Line[] = [];
  let [line, previousStart, start] = [0, 0, 0];
  YEAR_OR_SHORT_DATE.lastIndex = 0;
  while (YEAR_OR_SHORT_DATE.test(text)) {
    let end = text.indexOf('\n', start);
    for (; end >= 0 && end < YEAR_OR_SHORT_DATE.lastIndex; end = text.indexOf('\n', start), line++) {
      previousStart = start;
      start = end + 1;
    }
    if (end < 0) end = text.length;
    if (end - start <= MAX_LINE_LENGTH && (columns.codes[line] & KIND_MASK) !== Kind.code)
      lines.push({ line, end, text: text.slice(start, end), previous: text.slice(previousStart, start).trimEnd() });
    YEAR_OR_SHORT_DATE.lastIndex = end;
  }
  return lines;
}
