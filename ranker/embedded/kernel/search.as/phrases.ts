/** Words in a row. */
import { lasting, Progress } from './memory';
import { Places, POSITION_BITS } from './postings';
import { hasDoc, TermSet } from './termSets';

@unmanaged
class Phrase {
  /** Its first fields are those of `Places`: where the words so far can end. */
  endCount: i32;
  endValues: usize;
  endRoom: i32;

  /** A mask. */
  fields: i32;
  /** With 0, a word may also share the place of the one before, as the parts of an identifier do. */
  leastStep: i32;
  /** The first of the two neighbours that are looked at before the others. */
  pivot: i32;
  /** Their term sets follow. */
  wordCount: i32;

  @inline wordAt(number: i32): TermSet {
    return load<TermSet>(changetype<usize>(this) + (number << 2), offsetof<Phrase>());
  }

  /** Gives how many ends it has found. It stops at `most`. */
  findEnds(doc: i32, most: i32): i32 {
    const words = this.wordCount;
    for (let word = 0; word < words; word++) if (!hasDoc(this.wordAt(word), doc)) return (this.endCount = 0);
    const pivot = this.pivot;
    if (words > 1 && !mayFollow(this.wordAt(pivot).places(doc), this.wordAt(pivot + 1).places(doc), this.leastStep))
      return (this.endCount = 0);
    const ends = changetype<Places>(this);
    const first = this.wordAt(0).places(doc);
    ends.reserve(first.length);
    let count = 0;
    for (let at = 0; at < first.length; at++) {
      const place = first.get(at);
      store<i32>(ends.values + (count << 2), place);
      count += (this.fields >> (place >> POSITION_BITS)) & 1;
    }
    ends.length = count;
    for (let word = 1; word < words && ends.length > 0; word++)
      this.extend(this.wordAt(word).places(doc), word === words - 1 ? most : i32.MAX_VALUE);
    return ends.length;
  }

  extend(next: Places, most: i32): void {
    const ends = changetype<Places>(this);
    const count = ends.length;
    Progress.work += (count + next.length) >> 3;
    let earlier = ends.values;
    const earlierEnd = earlier + (count << 2);
    // The new ends are written behind the earlier ones, and then moved down.
    let kept = earlierEnd;
    if (ends.room <= count + next.length)
      kept = ends.values = lasting.take((ends.room = (count + next.length) * 2) << 2);
    const keptStart = kept;
    const leastStep = this.leastStep;
    let later = next.values;
    const laterEnd = later + (next.length << 2);
    // Without branches, which would be mispredicted half the time.
    for (let left = most; earlier < earlierEnd && later < laterEnd && left > 0;) {
      const place = load<i32>(later);
      const step = place - load<i32>(earlier);
      const isPast = <i32>(step > 1);
      const follows = (<i32>(step >= leastStep)) & (isPast ^ 1);
      store<i32>(kept, place);
      kept += follows << 2;
      left -= follows;
      earlier += isPast << 2;
      later += (isPast ^ 1) << 2;
    }
    ends.length = <i32>((kept - keptStart) >> 2);
    for (let at = 0; at < ends.length; at++) store<i32>(ends.values + (at << 2), load<i32>(keptStart + (at << 2)));
  }
}

/** By the low bits of a place: the mark of the last call that had it. */
const MARK_BITS = (1 << 14) - 1;
const marks = memory.data(MARK_BITS + 1);
let mark = 0;

/**
 * False if no place of `later` follows one of `earlier`, as in most pages that have both words. Unlike the steps of a
 * merge, those of this test do not wait for each other.
 */
function mayFollow(earlier: Places, later: Places, leastStep: i32): bool {
  if (++mark > 0xff) {
    memory.fill(marks, 0, MARK_BITS + 1);
    mark = 1;
  }
  const current = mark;
  Progress.work += (earlier.length + later.length) >> 3;
  for (let at = earlier.values, end = at + (earlier.length << 2); at < end; at += 4) {
    store<u8>(marks + ((load<i32>(at) + leastStep) & MARK_BITS), current);
    store<u8>(marks + ((load<i32>(at) + 1) & MARK_BITS), current);
  }
  for (let at = later.values, end = at + (later.length << 2); at < end; at += 4)
    if (<i32>load<u8>(marks + (load<i32>(at) & MARK_BITS)) === current) return true;
  return false;
}

/** It lasts for the search. Its words are then given with `putWord`. */
export function openPhrase(wordCount: i32, fields: i32, leastStep: i32, pivot: i32): Phrase {
  const phrase = changetype<Phrase>(lasting.take(offsetof<Phrase>() + (wordCount << 2)));
  phrase.endRoom = 0;
  phrase.wordCount = wordCount;
  phrase.fields = fields;
  phrase.leastStep = leastStep;
  phrase.pivot = pivot;
  return phrase;
}

export function putWord(phrase: Phrase, number: i32, set: TermSet): void {
  store<TermSet>(changetype<usize>(phrase) + (number << 2), set, offsetof<Phrase>());
}

export function hasPhrase(phrase: Phrase, doc: i32): bool {
  return phrase.findEnds(doc, 1) > 0;
}

/** The place of the last word of each occurrence. */
export function phraseEnds(phrase: Phrase, doc: i32): Places {
  phrase.findEnds(doc, i32.MAX_VALUE);
  return changetype<Places>(phrase);
}
