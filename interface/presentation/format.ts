/** Small formatters for the templates. All give plain text, which the templates escape. */
import type { Range } from '../../ranker/index.js';

const wholeNumbers = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const languageNames = new Intl.DisplayNames('en', { type: 'language', languageDisplay: 'standard' });
const days = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });
const TYPE_NAMES = new Map([
  ['html', 'Web page'],
  ['text', 'Text'],
  ['markdown', 'Markdown'],
]);
const RIGHT_TO_LEFT_LETTERS = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/gu;
/** A technical page in Arabic or Hebrew is full of Latin words. */
const RIGHT_TO_LEFT_SHARE = 0.25;

export const number = (value: number): string => wholeNumbers.format(value);

export const count = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export function bytes(value: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(value, 1)) / 3), 4);
  return `${Number((value / 1000 ** power).toPrecision(3))} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

export const time = (at: number): string => `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

/** Of a day in ISO 8601. */
export const day = (iso: string): string => days.format(new Date(iso));

export const typeName = (type: string): string => TYPE_NAMES.get(type.toLowerCase()) ?? type.toUpperCase();

export function span(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

export function languageName(tag: string): string {
  try {
    return languageNames.of(tag) ?? tag;
  } catch {
    return tag; // Pages declare what they like.
  }
}

/** By its letters, since `dir="auto"` goes by the first alone, and a page's language may be wrong. */
export function direction(text: string): 'rtl' | 'ltr' {
  const rightToLeft = text.match(RIGHT_TO_LEFT_LETTERS)?.length ?? 0;
  return rightToLeft > 0 && rightToLeft >= RIGHT_TO_LEFT_SHARE * (text.match(/\p{L}/gu)?.length ?? 0) ? 'rtl' : 'ltr';
}

/** The host, then the steps of the path, unescaped for reading. */
export function crumbs(url: string): string[] {
  const { host, pathname, search } = new URL(url);
  const steps = pathname.split('/').filter(Boolean);
  return [host, ...steps, ...(search ? [search] : [])].map(readable);
}

/** Characters that are invisible, or that reorder their neighbours, stay escaped. */
function readable(step: string): string {
  try {
    return decodeURIComponent(step).replace(/[\p{Cc}\p{Cf}›]/gu, encodeURIComponent);
  } catch {
    return step;
  }
}

/** Cuts plain text at its ranges, so that each piece is escaped by itself. */
export function pieces(text: string, ranges: readonly Range[]): { text: string; isMarked: boolean }[] {
  const cuts = [0, ...ranges.flat(), text.length];
  return cuts.slice(1).map((end, at) => ({ text: text.slice(cuts[at], end), isMarked: at % 2 === 1 }));
}
