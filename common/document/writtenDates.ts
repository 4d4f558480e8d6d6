/*
 * Reads dates as people and programs write them. A date is kept as the writer's own clock showed it, in milliseconds
 * since 1970 as if that clock were in UTC. So a post from a late evening keeps its day, wherever it is read.
 */

export interface WrittenDate {
  time: number;
  /** Where it stands in the text. */
  start: number;
  end: number;
}

const [FIRST_YEAR, LAST_YEAR] = [1900, 2100];
/** Their month names are understood in any page, since a page's template often declares the wrong language. */
const COMMON_LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'];
const MAX_REMEMBERED_LANGUAGES = 200;

const NAME = '[\\p{L}\\p{M}]{3,12}';
const ORDINAL = '(?:st|nd|rd|th|er|º|\\.)?';
const FORMS = [
  '(?<y1>\\d{4})(?<mark1>[-/.])(?<m1>\\d\\d?)\\k<mark1>(?<d1>\\d\\d?)',
  '(?<y2>\\d{4}) ?[年년] ?(?<m2>\\d\\d?) ?[月월] ?(?<d2>\\d\\d?) ?[日일]',
  '(?<first>\\d\\d?)(?<mark>[-/.]) ?(?<second>\\d\\d?)\\k<mark> ?(?<y3>\\d{4}|\\d\\d)',
  `(?<d4>\\d\\d?)${ORDINAL}[ -]?(?:de |of )?(?<m4>${NAME})\\.?,?[ -](?:del? )?(?<y4>\\d{4})`,
  `(?<!\\p{L})(?<m5>${NAME})\\.? (?<d5>\\d\\d?)${ORDINAL},? (?:[\\d:]{8} (?:[A-Z]{3,4} )?)?(?<y5>\\d{4})`,
];
const CLOCK =
  '(?:(?:T|,? (?:at |um |- )?)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<seconds>\\d\\d))?(?<half> ?[ap]m)?)?';
const DATE = new RegExp(`(?<![\\da-z]|\\d\\.)(?:${FORMS.join('|')})(?!\\d|\\.\\d)${CLOCK}`, 'giu');
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:$|T|\d{4,6}\b)/;

const monthsByLanguage = new Map<string, Map<string, number>>();

/** Undefined if the calendar has no such day. The month is from 1. */
export function calendarDay(year: number, month: number, day: number): number | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists && year >= FIRST_YEAR && year <= LAST_YEAR ? date.getTime() : undefined;
}

/** Such as `2024-03-09`. */
export const isoDay = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** The whole dates in a text of this language. One that could be either of two days, such as 3/4/2024, is left out. */
export function findDates(text: string, language = ''): WrittenDate[] {
  const dates: WrittenDate[] = [];
  DATE.lastIndex = 0;
  for (let match; (match = DATE.exec(text));) {
    const parts = match.groups as Parts;
    const day = dayOf(parts, language);
    if (day !== undefined)
      dates.push({ time: day + timeOfDay(parts), start: match.index, end: match.index + match[0].length });
  }
  return dates;
}

/** Reads a value that is meant to be a date, such as that of a meta tag. */
export function parseDate(value: string, language = ''): number | undefined {
  const text = value.trim().slice(0, 100);
  const compact = COMPACT.exec(text);
  if (compact) return calendarDay(Number(compact[1]), Number(compact[2]), Number(compact[3]));
  return findDates(text, language).at(0)?.time;
}

type Parts = Partial<Record<string, string>>;

function dayOf(parts: Parts, language: string): number | undefined {
  if (parts.y3) return numericDay(parts, language);
  const name = parts.m4 ?? parts.m5;
  const month = name ? monthNamed(name, language) : Number(parts.m1 ?? parts.m2);
  const year = Number(parts.y1 ?? parts.y2 ?? parts.y4 ?? parts.y5);
  return month ? calendarDay(year, month, Number(parts.d1 ?? parts.d2 ?? parts.d4 ?? parts.d5)) : undefined;
}

function numericDay({ first = '', second = '', mark, y3 = '' }: Parts, language: string): number | undefined {
  // A version, such as 3.11.12, is seldom padded with zeros.
  if (y3.length === 2 && first.length + second.length < 4) return undefined;
  const year = y3.length === 4 ? Number(y3) : Number(y3) + (Number(y3) < 70 ? 2000 : 1900);
  const dayFirst = calendarDay(year, Number(second), Number(first));
  if (mark === '.') return dayFirst;
  const monthFirst = calendarDay(year, Number(first), Number(second));
  if (dayFirst === undefined || monthFirst === undefined || dayFirst === monthFirst) return dayFirst ?? monthFirst;
  if (language === 'en-us') return monthFirst;
  return language === '' || language === 'en' || language === 'en-ca' ? undefined : dayFirst;
}

function timeOfDay({ hour, minute, seconds = '0', half }: Parts): number {
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const isTime = hours < 24 && Number(minute) < 60 && Number(seconds) < 60;
  return isTime ? ((hours * 60 + Number(minute)) * 60 + Number(seconds)) * 1000 : 0;
}

function monthNamed(name: string, language: string): number | undefined {
  const key = name.toLowerCase();
  for (const each of /^[a-z]{2,3}\b/.test(language) ? [language, ...COMMON_LANGUAGES] : COMMON_LANGUAGES) {
    const month = monthsOf(each.split('-', 1)[0]).get(key);
    if (month) return month;
  }
  return undefined;
}

/** Long and short, and both alone and as they are declined in a date. */
function monthsOf(language: string): Map<string, number> {
  let months = monthsByLanguage.get(language);
  if (months) return months;
  months = new Map(language === 'en' ? [['sept', 9]] : language === 'de' ? [['jänner', 1]] : []);
  for (const options of [{ month: 'long' }, { month: 'short' }, { month: 'long', day: 'numeric' }] as const) {
    const format = new Intl.DateTimeFormat(language, { ...options, calendar: 'gregory', timeZone: 'UTC' });
    for (let month = 1; month <= 12; month++) {
      const name = format.formatToParts(Date.UTC(2001, month - 1)).find(({ type }) => type === 'month');
      if (name) months.set(name.value.toLowerCase().replace(/\.$/, ''), month);
    }
  }
  if (monthsByLanguage.size >= MAX_REMEMBERED_LANGUAGES) monthsByLanguage.clear();
  monthsByLanguage.set(language, months);
  return months;
}
