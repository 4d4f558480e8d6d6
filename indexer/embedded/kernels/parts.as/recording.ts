/** Records the tokens of texts in order. */
import { findSymbols } from './host';
import {
  compound,
  Counted,
  counterOf,
  expectWords,
  literal,
  MAX_NAME_WORDS,
  mixBits,
  NAME,
  PAIR,
  reply,
  Word,
  wordOf,
} from './lexicon';
import { List } from './memory';
import { bytesAt, HEAD_BYTES, nextSpelling } from './spellings';
import {
  codePointAt,
  endOfWord,
  KIND_MASK,
  kindOf,
  knownKindAt,
  mayHoldSymbol,
  SEPARATOR,
  skip,
  SYMBOL,
  UNSPACED,
  widthOf,
  WORD,
} from './tokens';

/** The flags of a text, as Inverter gives them. */
const IS_BOILERPLATE: u32 = 1;
const IS_NAME: u32 = 2;
const IS_SKETCHED: u32 = 4;
const HAS_SYMBOLS: u32 = 8;

export const TOKEN_BYTES: usize = 8;
/** Distinct words are counted only past this many tokens, so ordinary documents pay nothing for it. */
const UNCOUNTED_TOKENS: usize = 100_000;
/** The words of so much of a page are prefetched at a time. */
const EXPECTED_BYTES: usize = 1 << 13;
const SKETCH_BINS: u32 = 32;

/** For each token: its word (plus one for boilerplate), and its spot. */
export const tokens = List.create();
/** The words of the tokens, each once. */
export const usedWords = List.create();
/** A MinHash of the document's word pairs, with one permutation: the least value in each bin, or all ones. */
export const sketch = List.create();
/** The code units of the current page, and the stretch of them that was prefetched last. */
export const page = List.create();
let expectedStart: usize = 0;
let expectedEnd: usize = 0;
const forms = List.create();
let sketchedHash: u32 = 0;
let documentNumber: u32 = 0;
let countsFrom: usize = 0;
let wordsLeft: i32 = 0;

export function clearTokens(): void {
  clearCounts(usedWords);
  tokens.clear();
}

/** Empties a list of entries, and zeroes their counts. */
export function clearCounts(entries: List): void {
  for (let at = entries.start; at < entries.end; at += 4) {
    const entry = changetype<Counted>(load<usize>(at));
    entry.inContent = entry.inBoilerplate = 0;
  }
  entries.clear();
}

export function startDocument(mostWords: i32): void {
  documentNumber++;
  expectedEnd = 0;
  countsFrom = tokens.bytes + UNCOUNTED_TOKENS * TOKEN_BYTES;
  wordsLeft = mostWords;
  sketchedHash = 0;
  memory.fill(sketch.resize(SKETCH_BINS * 4), 0xff, SKETCH_BINS * 4);
}

export function isCutShort(): bool {
  return wordsLeft <= 0;
}

export function addLiteral(start: usize, end: usize, spot: u32): void {
  push(literal(start, end - start), 0, spot);
}

/** The text must end where a token may. Its tokens get the spots from `first` up to `limit`; the next one is returned. */
export function addText(start: usize, end: usize, first: u32, limit: u32, flags: u32): u32 {
  const boilerplate = flags & IS_BOILERPLATE;
  const firstToken = tokens.bytes;
  if (!(flags & IS_NAME) && start >= page.start && start < page.end) expect(start, end);
  let spot = first;
  let gap = start;
  let previous = changetype<Word>(0);
  let previousKind: u32 = 0;
  for (; spot < limit; spot++) {
    let at = gap;
    let gapKinds: u32 = 0;
    let kind: u32 = 0;
    let width: usize = 2;
    for (; at < end; at += width) {
      width = 2;
      kind = knownKindAt(at);
      if (kind === WORD) break;
      if ((kind & KIND_MASK) !== SEPARATOR) {
        kind = kindOf(codePointAt(at));
        width = widthOf(codePointAt(at));
        if (kind === WORD || kind === UNSPACED) break;
      }
      gapKinds |= kind;
    }
    if (at >= end) break;
    const tokenEnd = kind === WORD ? inline.always(endOfWord(at + width)) : skip(at + width, 0);
    const word = inline.always(wordOf(at, tokenEnd));
    if (kind === UNSPACED && previousKind === UNSPACED && (at === gap || (at === gap + 2 && load<u16>(gap) === 0x20)))
      addPair(previous, word, boilerplate, spot - 1);
    if (tokens.bytes > countsFrom && countDistinct(word)) break;
    inline.always(push(word, boilerplate, spot));
    if (gapKinds & SYMBOL && at - gap > 2) addSymbols(gap, at, start, end, flags, spot);
    if (flags & IS_SKETCHED) addToSketch(word.hash);
    gap = tokenEnd;
    previous = word;
    previousKind = kind;
  }
  if (flags & IS_NAME && spot > first && spot - first <= MAX_NAME_WORDS + 1) addName(firstToken, first);
  if (gap >= end || spot >= limit || isCutShort()) return spot;
  return spot + u32(addSymbols(gap, end, start, end, flags, spot));
}

function expect(start: usize, end: usize): void {
  if (start >= expectedStart && end <= expectedEnd) return;
  expectedStart = start;
  expectedEnd = min(start + EXPECTED_BYTES, page.end);
  expectWords(start, expectedEnd);
}

/** Says whether the document has too many now. */
function countDistinct(word: Word): bool {
  if (word.lastDocument !== documentNumber) wordsLeft--;
  word.lastDocument = documentNumber;
  return isCutShort();
}

/** A symbol shares the spot of the token after it, so that a phrase still runs across it. Says whether there was one. */
function addSymbols(from: usize, to: usize, textStart: usize, textEnd: usize, flags: u32, spot: u32): bool {
  if (!(flags & HAS_SYMBOLS) || !mayHoldSymbol(from, to, textStart, textEnd, (flags & IS_NAME) !== 0)) return false;
  findSymbols(from, to);
  for (let at = reply.start; at < reply.end; at = nextSpelling(at))
    push(literal(at + HEAD_BYTES, bytesAt(at)), flags & IS_BOILERPLATE, spot);
  return reply.bytes > 0;
}

function addPair(first: Word, second: Word, boilerplate: u32, spot: u32): void {
  forms.clear();
  forms.push(changetype<usize>(first.form));
  forms.push(changetype<usize>(second.form));
  const pair = compound(PAIR, forms);
  if (tokens.bytes > countsFrom) countDistinct(pair);
  push(pair, boilerplate, spot);
}

function addName(firstToken: usize, firstSpot: u32): void {
  forms.clear();
  // A pair of characters repeats the spot of the first of them.
  for (let at = tokens.start + firstToken; at < tokens.end; at += TOKEN_BYTES) {
    const word = changetype<Word>(load<usize>(at) & ~1);
    if (load<u32>(at, 4) === firstSpot + (forms.bytes >> 2)) forms.push(changetype<usize>(word.form));
  }
  push(compound(NAME, forms), 0, firstSpot);
}

function addToSketch(wordHash: u32): void {
  const hash = mixBits(sketchedHash * 31 + wordHash);
  const bin = sketch.start + (hash & (SKETCH_BINS - 1)) * 4;
  store<u32>(bin, min(load<u32>(bin), hash >> 5));
  sketchedHash = wordHash;
}

function push(word: Word, boilerplate: u32, spot: u32): void {
  const token = changetype<usize>(word) | boilerplate;
  if ((word.inContent | word.inBoilerplate) === 0) usedWords.push(changetype<usize>(word));
  store<u32>(counterOf(token), load<u32>(counterOf(token)) + 1);
  inline.always(tokens.push<u64>(u64(token) | (u64(spot) << 32)));
}
