/** Analyses each distinct token once. Its terms are its exact form, its stems, and the stems of its parts. */
import { fold, stem } from './host';
import { allocate, List } from './memory';
import { bytesAt, hasNonLetter, HEAD_BYTES, isPlain, nextSpelling, splitIdentifier } from './spellings';
import { Entry, hashOf, Table } from './table';
import { asciiWordBits } from './tokens';

/** An entry that is counted in the content of pages, and apart from that in their boilerplate. */
export class Counted extends Entry {
  inContent: u32;
  inBoilerplate: u32;
}

/** The address of one of the counts of an entry. The lowest bit of `token` is set for boilerplate. */
export function counterOf(token: usize): usize {
  return (token & ~1) + offsetof<Counted>('inContent') + (token & 1) * 4;
}

export class Term extends Counted {
  get spelling(): usize {
    return changetype<usize>(this) + offsetof<Term>();
  }
}

export class Word extends Counted {
  /** The addresses of its terms, with its form first. It is 0 until the word is analysed. */
  terms: usize;
  termCount: u16;
  /** Its second term is the one stem of its form, so wherever the form stands, that stem does too. */
  hasOwnStem: bool;
  hasParts: bool;
  /** The same for a spelling in any lexicon. */
  hash: u32;
  /** The last document in which it was counted as a distinct word. */
  lastDocument: u32;

  get form(): Term {
    return changetype<Term>(load<usize>(this.terms));
  }
}

const EXACT_MARK: u16 = 0x3d;
const NAME_MARK: u16 = 0x23;
const MAX_TOKEN_BYTES: usize = 256;
export const MAX_NAME_WORDS: usize = 6;

const LITERAL: u32 = 0;
export const PAIR: u32 = 1;
export const NAME: u32 = 2;
/** A token's tag is twice the number of its language past this, and that of a folded spelling one more. */
const FIRST_LANGUAGE: u32 = 4;

export const words = Table.create(offsetof<Word>());
const terms = Table.create(offsetof<Term>());
/** A word's form, and then its other folded spellings. */
export const foldings = List.create();
/** The terms that the host was last asked for. */
export const reply = List.create();
/** The terms of the words that are being analysed, the innermost last. */
const found = List.create();
const spelling = List.create();
const hashes = List.create();
let languageTag = FIRST_LANGUAGE;

export function setLanguage(number: u32): void {
  languageTag = FIRST_LANGUAGE + number * 2;
}

/** Prefetches most of the words of a text. It changes no result. */
export function expectWords(start: usize, end: usize): void {
  let next = hashes.resize(end - start + 128);
  let bits = asciiWordBits(start) << 16;
  for (let at = start; at + 32 <= end; at += 32) {
    const before = (bits >>> 15) & 1;
    bits = (bits >>> 16) | (inline.always(asciiWordBits(at + 32)) << 16);
    for (let firsts = bits & ~((bits << 1) | before) & 0xffff; firsts !== 0; firsts &= firsts - 1, next += 4) {
      const first = ctz(firsts);
      store<u32>(next, inline.always(hashOf(at + first * 2, ctz(~(bits >>> first)) * 2, languageTag)));
    }
  }
  words.prefetch(hashes.start, next);
}

export function wordOf(start: usize, end: usize): Word {
  const bytes = min(end - start, MAX_TOKEN_BYTES);
  const word = changetype<Word>(inline.always(words.find(start, bytes, languageTag)));
  if (word.terms === 0) analyse(word, start, start + bytes);
  return word;
}

/** A word that stands for just this term. */
export function literal(start: usize, bytes: usize): Word {
  const word = changetype<Word>(words.find(start, bytes, LITERAL));
  if (word.terms !== 0) return word;
  const first = found.bytes;
  found.push(terms.find(start, bytes, 0));
  return settle(word, first);
}

/** The word of a PAIR or a NAME, from a list of forms. Like `nameTerm`, it may find that they make no name. */
export function compound(kind: u32, forms: List): Word {
  const word = changetype<Word>(words.find(forms.start, forms.bytes, kind));
  if (word.terms !== 0) return word;
  const first = found.bytes;
  let at = forms.start;
  while (kind === NAME && at < forms.end && isNumbering(changetype<Term>(load<usize>(at)))) at += 4;
  if (at === forms.end || forms.end - at > MAX_NAME_WORDS * 4) return settle(word, first);
  spelling.clear();
  spelling.push(kind === NAME ? NAME_MARK : EXACT_MARK);
  for (; at < forms.end; at += 4) {
    const form = changetype<Term>(load<usize>(at));
    spelling.append(form.spelling + 2, form.bytes - 2);
    if (kind === NAME && at + 4 < forms.end) spelling.push<u16>(0x20);
  }
  found.push(terms.find(spelling.start, spelling.bytes, 0));
  return settle(word, first);
}

function isNumbering(form: Term): bool {
  for (let at: usize = 2; at < form.bytes; at += 2) {
    const unit: u32 = load<u16>(form.spelling + at);
    if (unit !== 0x2e && unit - 0x30 >= 10) return false;
  }
  return form.bytes > 2;
}

function analyse(word: Word, start: usize, end: usize): void {
  const first = found.bytes;
  if (isPlain(start, end)) {
    found.push(exactTerm(start, end));
    addRepliedStems(start, end, first);
    word.hasOwnStem = found.bytes - first === 8;
  } else {
    let parts = splitIdentifier(start, end, foldings);
    if (parts < 0) parts = fold(start, end);
    word.hasParts = parts > 0;
    found.push(exactTerm(foldings.start + HEAD_BYTES, nextSpelling(foldings.start)));
    for (let at = foldings.start; at < foldings.end; at = nextSpelling(at)) {
      const stems = addStems(at + HEAD_BYTES, nextSpelling(at), first);
      if (at === foldings.start) word.hasOwnStem = stems === 1 && found.bytes - first === 8;
    }
  }
  let hash: u32 = 0;
  for (let at = start; at < end; at += 2) hash = hash * 31 + load<u16>(at);
  word.hash = mixBits(hash) >> 4;
  settle(word, first);
}

/** Gives how many a folded spelling has. Stemming is slow, so each goes by way of a word of its own. */
function addStems(start: usize, end: usize, first: usize): u32 {
  // Folding can lengthen a token past what `wordOf` reads of one.
  if (isPlain(start, end) && end - start <= MAX_TOKEN_BYTES) {
    const plain = wordOf(start, end);
    addDistinct(load<usize>(plain.terms + (plain.termCount - 1) * 4), first);
    return 1;
  }
  if (hasNonLetter(start, end) && isAscii(start, end)) {
    addDistinct(exactTerm(start, end), first);
    return 1;
  }
  const folded = changetype<Word>(words.find(start, end - start, languageTag + 1));
  if (folded.terms === 0) {
    const own = found.bytes;
    addRepliedStems(start, end, own);
    settle(folded, own);
  }
  for (let at: u32 = 0; at < u32(folded.termCount); at++) addDistinct(load<usize>(folded.terms + at * 4), first);
  return folded.termCount;
}

function isAscii(start: usize, end: usize): bool {
  for (let at = start; at < end; at += 2) if (load<u16>(at) >= 0x80) return false;
  return true;
}

function addRepliedStems(start: usize, end: usize, first: usize): void {
  stem(start, end);
  for (let at = reply.start; at < reply.end; at = nextSpelling(at))
    addDistinct(terms.find(at + HEAD_BYTES, bytesAt(at), 0), first);
}

function exactTerm(start: usize, end: usize): usize {
  spelling.clear();
  spelling.push(EXACT_MARK);
  spelling.append(start, end - start);
  return terms.find(spelling.start, spelling.bytes, 0);
}

function addDistinct(term: usize, first: usize): void {
  for (let at = found.start + first; at < found.end; at += 4) if (load<usize>(at) === term) return;
  found.push(term);
}

/** Gives a word the terms that were found from `first` on. */
function settle(word: Word, first: usize): Word {
  const bytes = found.bytes - first;
  word.termCount = u16(bytes >> 2);
  word.terms = allocate(bytes);
  found.end -= bytes;
  for (let at: usize = 0; at < bytes; at += 4) store<usize>(word.terms + at, load<usize>(found.end + at));
  return word;
}

/** As in hashing.ts. */
export function mixBits(value: u32): u32 {
  const once = (value ^ (value >> 16)) * 0x85ebca6b;
  const twice = (once ^ (once >> 13)) * 0xc2b2ae35;
  return twice ^ (twice >> 16);
}
