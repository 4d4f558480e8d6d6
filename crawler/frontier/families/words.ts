const FNV_PRIME = 0x01000193;
/** Class 1 is the small ASCII letters. */
const [SEPARATOR, UPPER, DIGIT, OTHER_LETTER, IDEOGRAPH] = [0, 2, 3, 4, 5];
const ASCII_CLASSES = Uint8Array.from({ length: 0x80 }, (_, code) =>
  [/[^a-z\d]/i, /[a-z]/, /[A-Z]/, /\d/].findIndex((pattern) => pattern.test(String.fromCharCode(code))),
);
const LONG_WORD = /[\w+=-]{6,}/g;
const TOKEN = /^(?=.*\d)(?:[\da-f-]+|.{16,})$|\d\D+\d|[b-df-hj-np-tv-xz]{6}/i;
const MIXED_CASE = /(?:[a-z]{1,2}[^a-z]+){3}|[a-z][A-Z]{2,}[a-z]/;

/** Blanks the words that look made by a machine, as the id of a request does. All else keeps its place. */
export const blankTokens = (text: string, isWanted?: (token: string) => boolean): string =>
  text.replace(LONG_WORD, (word) =>
    word.length > 200 || ((TOKEN.test(word) || MIXED_CASE.test(word)) && !isWanted?.(word))
      ? ' '.repeat(word.length)
      : word,
  );

export const mixIn = (hash: number, value: number): number => Math.imul(hash ^ value ^ (hash >>> 15), FNV_PRIME);

function classOf(code: number): number {
  if (code < 0x80) return ASCII_CLASSES[code];
  if (code < 0xc0 || (code >= 0x2000 && code < 0x2c00) || (code >= 0x3000 && code < 0x3040)) return SEPARATOR;
  if (code >= 0xff00 && code < 0xff21) return SEPARATOR;
  return code < 0x2e80 ? OTHER_LETTER : IDEOGRAPH;
}

/** Steps through the words of a text as hashes, past its numbers. It is far cheaper than the index's tokenizer. */
export class WordScanner {
  hash = 0;
  private at = 0;
  private end = 0;

  constructor(private readonly text: string) {
    this.end = text.length;
  }

  over(start: number, end: number): this {
    this.at = start;
    this.end = end;
    return this;
  }

  next(): boolean {
    const { text, end } = this;
    let { at } = this;
    while (at < end) {
      const first = classOf(text.charCodeAt(at));
      if (first === SEPARATOR) {
        at++;
        continue;
      }
      const start = at;
      let hash = 0x2f0b4c47;
      for (let kind = first; kind !== SEPARATOR && (kind !== IDEOGRAPH || at === start);) {
        hash = Math.imul(hash ^ (text.charCodeAt(at) | (kind === UPPER ? 0x20 : 0)), FNV_PRIME);
        kind = ++at < end && kind !== IDEOGRAPH ? classOf(text.charCodeAt(at)) : SEPARATOR;
      }
      if (first === DIGIT) continue;
      // A small integer needs no allocation.
      this.hash = hash >> 1;
      this.at = at;
      return true;
    }
    this.at = at;
    return false;
  }
}

export function hashesOf(text: string): number[] {
  const hashes = [];
  for (const scanner = new WordScanner(text); scanner.next();) hashes.push(scanner.hash);
  return hashes;
}

const calendars = new Map<string, ReadonlySet<number>>();

/** The names of months and days, in English and in a page's language. They are numbers in words. */
export function calendarWords(languageTag: string): ReadonlySet<number> {
  const language = languageTag.split('-', 1)[0];
  let words = calendars.get(language);
  if (words) return words;
  const formats = ['en', language || 'en'].flatMap((locale) =>
    (['long', 'short'] as const).flatMap((style) => [
      new Intl.DateTimeFormat(locale, { month: style }),
      new Intl.DateTimeFormat(locale, { weekday: style, day: 'numeric', month: style }),
    ]),
  );
  const days = Array.from({ length: 12 }, (_, month) => new Date(2001, month, 10));
  const names = formats.flatMap((format) => days.map((day) => format.format(day))).join(' ');
  words = new Set(hashesOf(`${names} sep ${names.replace(/(?<= )\S/g, (letter) => letter.toUpperCase())}`));
  calendars.set(language, words);
  return words;
}
