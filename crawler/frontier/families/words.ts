import { Kernel } from '../../../common/index.js';

const FNV_PRIME = 0x01000193;
/** A kernel's memory never shrinks, so a longer text gets one of its own. */
const MAX_SHARED_LENGTH = 1 << 18;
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

/** Gives the words of one text at a time as hashes, past its numbers. */
export class WordHasher {
  private static shared?: WordHasher;
  private readonly kernel = new Kernel<{ hashWords(start: number, end: number, hashes: number): number }>(
    new URL('./words.wasm', import.meta.url),
  );
  private bytes = Buffer.alloc(0);
  /** The hashes that `hash` has given last. */
  hashes = new Int32Array(0);
  private textAddress = 0;

  /** It is valid until the next call. */
  static over(text: string): WordHasher {
    const hasher = text.length > MAX_SHARED_LENGTH ? new WordHasher() : (WordHasher.shared ??= new WordHasher());
    hasher.load(text);
    return hasher;
  }

  /** Gives the count of the words in a part of the text. */
  hash(start: number, end: number): number {
    const { kernel, textAddress } = this;
    return kernel.functions.hashWords(textAddress + 2 * start, textAddress + 2 * end, kernel.base);
  }

  private load(text: string): void {
    const { kernel } = this;
    this.textAddress = kernel.base + 4 * text.length;
    if (kernel.reserve(this.textAddress + 2 * text.length + 1)) {
      this.bytes = Buffer.from(kernel.buffer);
      this.hashes = new Int32Array(kernel.buffer, kernel.base);
    }
    this.bytes.write(text, this.textAddress, 'utf16le');
  }
}

/** The hashes of all words. They are valid until the next text is hashed. */
export function hashesOf(text: string): Int32Array {
  const hasher = WordHasher.over(text);
  return hasher.hashes.subarray(0, hasher.hash(0, text.length));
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
