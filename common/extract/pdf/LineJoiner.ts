import type { Line } from './Line.js';

const WORDS = /\p{L}+(?:-\p{L}+)*-?/gu;
const LONGEST_HALF = 40;
const SHORTEST_WORD = 3;
const UNSPACED = /^[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}、。，]{2}$/u;

/** Joins the lines of a paragraph. The document's other words tell `co-operate` from a word that was only broken. */
export class LineJoiner {
  private words?: Set<string>;

  constructor(private readonly pages: readonly Line[][]) {}

  /** The line with the ending that it has before the next: a space, its hyphen, or nothing. */
  before(line: string, next: string): string {
    if (UNSPACED.test(line.slice(-1) + next[0])) return line;
    if (!/\S[-‐]$/.test(line.slice(-2))) return `${line} `;
    const head = /(\p{L}+)[-‐]$/u.exec(line.slice(-LONGEST_HALF))?.[1];
    const tail = /^\p{L}+/u.exec(next)?.[0];
    return head && tail && this.isOneWord(head, tail) ? line.slice(0, -1) : line;
  }

  private isOneWord(head: string, tail: string): boolean {
    const words = (this.words ??= this.wholeWords());
    const [first, second] = [head.toLowerCase(), tail.toLowerCase()];
    if (words.has(first + second)) return true;
    if (words.has(`${first}-${second}`)) return false;
    if (/^\p{Lu}/u.test(tail) !== /\p{Lu}$/u.test(head)) return false;
    return ![first, second].every((half) => half.length >= SHORTEST_WORD && words.has(half));
  }

  private wholeWords(): Set<string> {
    const words = new Set<string>();
    let isBroken = false;
    for (const { text } of this.pages.flat()) {
      for (const word of text.toLowerCase().match(WORDS)?.slice(Number(isBroken)) ?? []) words.add(word);
      isBroken = text.endsWith('-');
    }
    return words;
  }
}
