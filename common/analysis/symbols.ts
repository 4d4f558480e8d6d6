/** Operators such as `->>` and `?.`, which the tokenizer passes over as punctuation. */
import { textOfUnits } from './SpellingTable.js';

export interface FoundSymbol {
  text: string;
  start: number;
  /** The text speaks of it, as in "the ?. operator" or "Optional chaining (?.)", rather than just using it. */
  isNamed: boolean;
}

const MAX_LENGTH = 4;
const IS_SYMBOL = new Uint8Array(0x80);
for (const character of '!#$%&*+-./:<=>?@\\^|~') IS_SYMBOL[character.charCodeAt(0)] = 1;

const PUNCTUATION = /^(?:[-.:=]|\.{4}|-{3,}|={4}|:\/\/)$/;
const ENDS_SENTENCE = /^.+[^.:][.:]$|^[^.:?][.]$/;
/** Scripts from this code unit on need no space beside a symbol. */
const BEFORE = /(?:^|\s|[\u2e80-\uffff])[(['"`“‘«]?$/;
const AFTER = /^(?:$|[\s,;)\]'"`”’»\u2e80-\uffff])/;
const NAMED_BEFORE = /(?:ator|ateur|ador|atore)s? [('"`“‘«]?$/i;
const NAMED_AFTER = /^[)'"`”’»]? ?(?:op[eé]ra[td]|[运運]算|演算|연산|операт)/i;
const CONTEXT = 20;

/** What a page has as a word of its own where it names a symbol. */
export const namedSymbol = (symbol: string): string => `(${symbol})`;

export const isSymbol = (text: string): boolean => IS_SYMBOL[text.charCodeAt(0)] === 1;

/** Where a text has a symbol, and not as a part of a longer one. */
export function symbolPlaces(text: string, symbol: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(symbol); at >= 0; at = text.indexOf(symbol, at + symbol.length)) {
    const rest = text.slice(at + symbol.length, at + symbol.length + 2);
    if (!isSymbol(text.charAt(at - 1)) && (!isSymbol(rest) || /^[.:](?:\s|$)/.test(rest))) places.push(at);
  }
  return places;
}

/** Finds the symbols in the gaps between the tokens of one text. */
export class SymbolFinder {
  private units: Uint16Array = new Uint16Array(0);
  private start = 0;
  private end = 0;
  private isName = false;

  /** In running text a symbol must stand apart. In a title or heading it may touch a word, as in `operator<<`. */
  reset(units: Uint16Array, start: number, end: number, isName: boolean): void {
    this.units = units;
    this.start = start;
    this.end = end;
    this.isName = isName;
  }

  between(from: number, to: number): FoundSymbol[] {
    const { units } = this;
    const found: FoundSymbol[] = [];
    for (let start = from; start < to; start++) {
      let end = start;
      while (end < to && units[end] < 0x80 && IS_SYMBOL[units[end]] === 1) end++;
      const symbol = end > start && end - start <= MAX_LENGTH + 1 ? this.read(start, end) : undefined;
      if (symbol) found.push(symbol);
      start = end;
    }
    return found;
  }

  private read(start: number, end: number): FoundSymbol | undefined {
    const { units, isName } = this;
    // Most runs are inside code, as in `std::map`, and are refused before any string is made.
    const touchesWord = start > this.start && units[start - 1] >= 0x30 && units[start - 1] <= 0x7a;
    if (touchesWord && !isName && units[start - 1] !== 0x60 && units[start - 1] !== 0x5b) return undefined;
    const run = textOfUnits(units, start, end);
    const text = ENDS_SENTENCE.test(run) ? run.slice(0, -1) : run;
    if (text.length > MAX_LENGTH || PUNCTUATION.test(run) || PUNCTUATION.test(text)) return undefined;
    const before = textOfUnits(units, Math.max(this.start, start - CONTEXT), start);
    const after = textOfUnits(units, end, Math.min(this.end, end + CONTEXT));
    const standsApart = BEFORE.test(before) && AFTER.test(after);
    if (!standsApart && !(isName && text.length > 1)) return undefined;
    const isBracketed = /[(（]$/.test(before) && /^[)）]/.test(after);
    const isOwnName = isName && (standsApart ? text.length > 1 || before + after === '' : /operator$/.test(before));
    const isListed = start - this.start < CONTEXT && isSignature(before, after);
    const isNamed = isOwnName || isBracketed || isListed || NAMED_BEFORE.test(before) || NAMED_AFTER.test(after);
    return { text, start, isNamed };
  }
}

/** How a table of operators begins a row: `x ** y`, or `text || text`. `before` is all of the line up to the symbol. */
function isSignature(before: string, after: string): boolean {
  if (!/^[a-z]+ $/i.test(before)) return false;
  const [right = ''] = /^ [a-z]+(?= |$)/i.exec(after) ?? [];
  return right.trim() === before.trim() || (before.length === 2 && right.length === 2);
}
