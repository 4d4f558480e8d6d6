import { unescape } from 'node:querystring';
import { hostOf, type ParsedDocument, targetOf, type UrlVersion } from '../../../common/index.js';
import { calendarWords, hashesOf, mixIn, blankTokens, WordHasher } from './words.js';

/** A page with a plain path is read only so far, as most pages are such and few of them are judged by their text. */
const PLAIN_TEXT_LENGTH = 4000;
const SHORT_TEXT_LENGTH = 1500;
const MAX_LINKS = 2000;
const SERIES_TEXT_LENGTH = 100_000;
const MAX_HEADING_LEVEL = 3;
const LEAST_PASSAGE_WORDS = 6;
const [TITLE, HEADING, BODY] = [1, 2, 3];

/** What a page says, as hashes, without its numbers, dates and tokens. */
export interface TextSketch {
  /** Of all the rest. */
  shape: number;
  title: number;
  /** Of the title without the words that only echo the address. */
  bareTitle: number;
  /** Each word of the title and of the main headings. */
  names: number[];
  /** For each passage: its hash, its hash without echoes of the address, and its count of words, negative for a link's text. */
  passages: Int32Array;
}

/** It runs in the parser threads. `version` is that of the URL. */
export function sketchText(
  { title, description, language, blocks, links }: ParsedDocument,
  url: string,
  version?: UrlVersion,
): TextSketch {
  const target = unescape(targetOf(url));
  const isPlain = !/[\d?]/.test(targetOf(version?.plainUrl ?? url));
  // Each site, and each version of a manual, is new to itself.
  const scope = hostOf(url) + (version && (version.isFirm || !version.isFront) ? ` ${version.name}` : '');
  const isShort = blocks.text.length <= SHORT_TEXT_LENGTH;
  const text = isPlain && !isShort ? blocks.text : blankTokens(blocks.text.slice(0, SERIES_TEXT_LENGTH));
  const sketcher = new Sketcher(scope, target, isPlain ? undefined : calendarWords(language));
  // A token in a title is a name, unless it comes from the address.
  const [fullTitle, bareTitle] = sketcher.addTitle(
    blankTokens(title, (token) => !/\d/.test(token) || !target.includes(token)),
  );
  sketcher.addPassages(hashesOf(description));

  // A row of links is a new line in each order, so its links count one by one.
  const linkWords =
    isShort || target.includes('?') ? new Set(hashesOf(links.map((link) => link.text).join(' '))) : undefined;
  const hasher = WordHasher.over(text);
  const { hashes } = hasher;
  let hasRows = false;
  let room = isPlain ? PLAIN_TEXT_LENGTH : SERIES_TEXT_LENGTH;
  for (let line = 0, start = 0; start < text.length && room > 0; line++) {
    const lineEnd = text.indexOf('\n', start) + 1 || text.length;
    if (!blocks.isBoilerplate(line)) {
      const end = Math.min(lineEnd, start + room);
      room -= end - start;
      const count = hasher.hash(start, end);
      if ((blocks.headingLevel(line) || Infinity) <= MAX_HEADING_LEVEL) sketcher.addHeading(hashes, count);
      if (linkWords && hasOnly(hashes, count, linkWords)) hasRows = true;
      else sketcher.addPassages(hashes, count);
    }
    start = lineEnd;
  }
  if (hasRows)
    for (const link of links.slice(0, MAX_LINKS)) sketcher.addPassages(hashesOf(blankTokens(link.text)), undefined, -1);
  const { names, passages } = sketcher;
  const shape = passages.reduce(mixIn, fullTitle);
  return { shape, title: fullTitle, bareTitle, names, passages: new Int32Array(passages) };
}

function hasOnly(hashes: Int32Array, count: number, words: ReadonlySet<number>): boolean {
  for (let at = 0; at < count; at++) if (!words.has(hashes[at])) return false;
  return true;
}

class Sketcher {
  readonly names: number[] = [];
  readonly passages: number[] = [];
  private readonly echoes: Int32Array;
  /** A bit for each, by which most words are known at once to be none. */
  private readonly echoBits: number;
  private readonly salt: number;

  constructor(
    scope: string,
    target: string,
    private readonly calendar: ReadonlySet<number> | undefined,
  ) {
    this.echoes = hashesOf(target).slice(0, 64);
    this.echoBits = this.echoes.reduce((bits, hash) => bits | (1 << hash), 0);
    this.salt = Buffer.from(scope).reduce(mixIn, 0);
  }

  /** Gives its hash, and that without echoes. */
  addTitle(title: string): [number, number] {
    let full = mixIn(this.salt, TITLE);
    let bare = full;
    for (const hash of hashesOf(title)) {
      if (!this.counts(hash)) continue;
      this.names.push(mixIn(this.salt + TITLE, hash));
      full = mixIn(full, hash);
      if (!this.isEcho(hash)) bare = mixIn(bare, hash);
    }
    return [full, bare];
  }

  addHeading(hashes: Int32Array, count: number): void {
    for (let at = 0; at < count; at++)
      if (this.counts(hashes[at])) this.names.push(mixIn(this.salt + HEADING, hashes[at]));
  }

  /** A long line is cut where its words say, so that an edit changes only the passage around it. */
  addPassages(hashes: Int32Array, count = hashes.length, sign = 1): void {
    const empty = mixIn(this.salt, BODY);
    let full = empty;
    let bare = empty;
    let words = 0;
    for (let at = 0; at < count; at++) {
      const hash = hashes[at];
      if (!this.counts(hash)) continue;
      full = mixIn(full, hash);
      if (!this.isEcho(hash)) bare = mixIn(bare, hash);
      if (++words < LEAST_PASSAGE_WORDS || (hash & 0x700) !== 0) continue;
      this.passages.push(full, bare, sign * words);
      full = bare = empty;
      words = 0;
    }
    if (words > 0) this.passages.push(full, bare, sign * words);
  }

  private isEcho(hash: number): boolean {
    return (this.echoBits & (1 << hash)) !== 0 && this.echoes.includes(hash);
  }

  private counts(hash: number): boolean {
    return !this.calendar?.has(hash);
  }
}
