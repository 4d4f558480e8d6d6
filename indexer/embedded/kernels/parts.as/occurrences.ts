/** Sorts the recorded tokens by term in one linear pass, and makes postings of them. */
import { endTerm, isDrainDue } from './dictionary';
import { counterOf, Term, Word } from './lexicon';
import { List } from './memory';
import { addPosting, POSITION_BITS } from './postings';
import { clearCounts, TOKEN_BYTES, tokens, usedWords } from './recording';
import { sortTerms } from './sorting';

/** Stands between the occurrences of two terms. */
const FENCE: i32 = i32.MAX_VALUE;
/** The document of a spot is looked up in steps of 2 to this power. */
const STEP_BITS: i32 = 7;
/** It sorts after the first character of every term. */
const BOILERPLATE_MARK: u16 = 0x7e;

/** The first spot of each span: for each document its fields, the body last, and then its boilerplate. */
export const spanStarts = List.create();
const usedTerms = List.create();
/** Each term that occurs in the content, in order, and then each in boilerplate, plus one. */
const slots = List.create();
/** Each is a spot. That of a form with its own stem is instead the complement of where that stem's lies here. */
const occurrences = List.create();
const docAtStep = List.create();
const places = List.create();
const marked = List.create();
let body: u32 = 0;
let nextSlot: usize = 0;
let nextOccurrence: usize = 0;

/** A term's counters are first its counts, then where its next occurrences go, and so at last their ends. */
export function sortOccurrences(bodyField: u32): void {
  body = bodyField;
  findDocs();
  countTerms();
  sortTerms(usedTerms);
  makeRoom();
  distribute(tokens.start, tokens.end);
  nextSlot = slots.start;
  nextOccurrence = occurrences.start + 4;
}

/** Says whether terms are left. */
export function writeSomeTerms(): bool {
  for (; nextSlot < slots.end && !isDrainDue(); nextSlot += 4) {
    const slot = load<usize>(nextSlot);
    const term = changetype<Term>(slot & ~1);
    const end = occurrences.start + load<u32>(counterOf(slot));
    addPostings(nextOccurrence, end);
    nextOccurrence = end + 4;
    marked.clear();
    if (slot & 1) marked.push(BOILERPLATE_MARK);
    marked.append(term.spelling, term.bytes);
    endTerm(marked.start, marked.bytes);
  }
  return nextSlot < slots.end;
}

function spansOf(doc: u32): usize {
  return spanStarts.start + doc * (body + 2) * 4;
}

function findDocs(): void {
  docAtStep.clear();
  const spots = spanStarts.bytes > 0 ? load<i32>(spanStarts.end - 4) : 0;
  for (let spot = 0, doc: u32 = 0; spot < spots; spot += 1 << STEP_BITS) {
    while (spot >= load<i32>(spansOf(doc + 1))) doc++;
    docAtStep.push(doc);
  }
}

function countTerms(): void {
  clearCounts(usedTerms);
  for (let used = usedWords.start; used < usedWords.end; used += 4) {
    const word = changetype<Word>(load<usize>(used));
    for (let at = word.terms, end = at + u32(word.termCount) * 4; at < end; at += 4) {
      const term = changetype<Term>(load<usize>(at));
      if ((term.inContent | term.inBoilerplate) === 0) usedTerms.push(changetype<usize>(term));
      term.inContent += word.inContent;
      term.inBoilerplate += word.inBoilerplate;
    }
  }
}

function makeRoom(): void {
  slots.clear();
  let bytes: u32 = 4;
  for (let boilerplate: usize = 0; boilerplate < 2; boilerplate++) {
    for (let at = usedTerms.start; at < usedTerms.end; at += 4) {
      const slot = load<usize>(at) | boilerplate;
      const count = load<u32>(counterOf(slot));
      if (count === 0) continue;
      slots.push(slot);
      store<u32>(counterOf(slot), bytes);
      bytes += (count + 1) * 4;
    }
  }
  const fences = i32x4.splat(FENCE);
  for (let at = occurrences.resize(bytes); at < occurrences.end; at += 16) v128.store(at, fences);
}

function distribute(from: usize, to: usize): void {
  const start = occurrences.start;
  for (let token = from; token < to; token += TOKEN_BYTES) {
    const word = changetype<Word>(load<usize>(token) & ~1);
    const counter = counterOf(load<usize>(token) & 1);
    const spot = load<i32>(token, 4);
    let at = word.terms;
    const end = at + u32(word.termCount) * 4;
    if (word.hasOwnStem) {
      const ofStem = takePlace(load<usize>(at, 4) + counter);
      store<i32>(start + ofStem, spot);
      store<i32>(start + takePlace(load<usize>(at) + counter), ~ofStem);
      at += 8;
    }
    for (; at < end; at += 4) store<i32>(start + takePlace(load<usize>(at) + counter), spot);
  }
}

function takePlace(counter: usize): u32 {
  const place = load<u32>(counter);
  store<u32>(counter, place + 4);
  return place;
}

function addPostings(from: usize, to: usize): void {
  const start = occurrences.start;
  const firstPlace = places.resize(to - from);
  const docBytes = (body + 2) * 4;
  for (let at = from; at < to;) {
    const first = load<i32>(at);
    let spot = spotAt(start, at);
    let doc = load<u32>(docAtStep.start + (spot >> STEP_BITS) * 4);
    let spans = spansOf(doc);
    for (; spot >= load<i32>(spans + docBytes); spans += docBytes) doc++;
    const docEnd = load<i32>(spans + docBytes);
    let span = spot >= load<i32>(spans + body * 4) ? body : 0;
    let place = firstPlace;
    // It stays 0 as long as they are a run of its stem's occurrences.
    let strays = 0;
    do {
      while (spot >= load<i32>(spans + span * 4, 4)) span++;
      strays |= load<i32>(at) ^ (first - i32(place - firstPlace));
      store<u32>(place, (min(span, body) << POSITION_BITS) + spot - load<i32>(spans + span * 4));
      place += 4;
      spot = spotAt(start, (at += 4));
    } while (spot < docEnd);
    const isRun = first < 0 && strays === 0;
    const isWholeRun = isRun && standsAlone(start + ~first, place - firstPlace, load<i32>(spans), docEnd);
    inline.always(addPosting(doc, firstPlace, place, body, isWholeRun));
  }
}

function spotAt(start: usize, at: usize): i32 {
  const occurrence = load<i32>(at);
  return load<i32>(select(start + ~occurrence, at, occurrence < 0));
}

/** Whether a run of a stem's occurrences are all that it has in a document. */
function standsAlone(run: usize, bytes: usize, docStart: i32, docEnd: i32): bool {
  const before = load<i32>(run - 4);
  return (before === FENCE || before < docStart) && load<i32>(run + bytes) >= docEnd;
}
