/** Finds the candidates that have a word, with its weighted count in each. */
import { countRanks, listCommon, listDocs, rankOf, SPARE_DOCS } from './bitmaps';
import { allocate, isCacheFull, passing, Progress } from './memory';
import { PostingList } from './postings';
import { TermSet } from './termSets';

/** An entry of a term set's frequencies is the ordinal of a candidate, and a float. */
export const ENTRY_BYTES = 8;
/** A list keeps its frequencies once it has been weighed so often. Most words are never asked for again, but some always. */
const OFTEN = 4;

/** Those of the current step. Each is known by its ordinal among them. */
export class Candidates {
  static count: i32 = 0;
  static docs: usize = 0;
  static bitmap: usize = 0;
  static ranks: usize = 0;
  /** Room for some of their documents. */
  static chosen: usize = 0;
  static spare: usize = 0;

  static open(bitmap: usize, bytes: usize): void {
    Candidates.bitmap = bitmap;
    Candidates.count = countRanks(bitmap, bytes, (Candidates.ranks = passing.take(bytes >> 1)));
    Candidates.docs = listDocs(bitmap, bytes, Candidates.count);
    Candidates.chosen = passing.take((Candidates.count + SPARE_DOCS) << 2);
    Candidates.spare = 0;
  }

  /** A float for each. They are all 0, and whoever sets one must put it back. */
  static zeros(): usize {
    return Candidates.spare || (Candidates.spare = passing.zeros(Candidates.count << 2));
  }
}

/** Leaves the entries, in no order, from the set's `weighed` to its `weighedEnd`. */
export function weigh(set: TermSet): void {
  set.enter();
  if (set.step === Progress.step) return;
  let room = 1;
  for (let number = 0; number < set.listCount; number++) room += min(set.listAt(number).length, Candidates.count);
  let end = (set.weighed = passing.take(room * ENTRY_BYTES));
  for (let number = 0; number < set.listCount; number++) {
    const list = set.listAt(number);
    if (++list.weighings === OFTEN && !isCacheFull()) keepFrequencies(set, list);
    const start = end;
    end = list.ranks ? selectFromBitmap(list, set.bitmapBytes, start) : selectFromDocs(list, start);
    putFrequencies(set, list, start, end);
  }
  Progress.work += <i32>((end - set.weighed) / ENTRY_BYTES);
  set.weighedEnd = set.mayOverlap ? keepHighest(set.weighed, end) : end;
  set.step = Progress.step;
}

/** Until its frequency is known, an entry has the document's index in the list in that place. */
function selectFromBitmap(list: PostingList, bytes: usize, end: usize): usize {
  const own = list.docs;
  const ownRanks = list.ranks;
  const wanted = Candidates.bitmap;
  const wantedRanks = Candidates.ranks;
  for (let at = Candidates.chosen, last = listCommon(own, wanted, bytes, at); at < last; at += 4) {
    store<i32>(end, rankOf(wanted, wantedRanks, load<i32>(at)));
    store<i32>(end, rankOf(own, ownRanks, load<i32>(at)), 4);
    end += ENTRY_BYTES;
  }
  return end;
}

/** Without a branch, which would be mispredicted half the time. So there must be one entry to spare. */
function selectFromDocs(list: PostingList, start: usize): usize {
  const wanted = Candidates.bitmap;
  const wantedRanks = Candidates.ranks;
  let end = start;
  for (let index = 0, length = list.length, own = list.docs; index < length; index++) {
    const doc = load<i32>(own + (index << 2));
    store<i32>(end, doc);
    store<i32>(end, index, 4);
    end += ((load<u32>(wanted + ((doc >> 5) << 2)) >> doc) & 1) * ENTRY_BYTES;
  }
  for (let at = start; at < end; at += ENTRY_BYTES) store<i32>(at, rankOf(wanted, wantedRanks, load<i32>(at)));
  return end;
}

function putFrequencies(set: TermSet, list: PostingList, start: usize, end: usize): void {
  if (list.weighedBy === set.model.numbers) {
    for (let at = start, kept = list.frequencies; at < end; at += ENTRY_BYTES)
      store<f32>(at, load<f32>(kept + (load<i32>(at, 4) << 2)), 4);
  } else {
    for (let at = start, docs = Candidates.docs; at < end; at += ENTRY_BYTES)
      store<f32>(at, set.frequencyAt(list, load<i32>(at, 4), load<i32>(docs + (load<i32>(at) << 2))), 4);
  }
}

function keepFrequencies(set: TermSet, list: PostingList): void {
  const kept = (list.frequencies = allocate((list.length + SPARE_DOCS) << 2));
  if (list.ranks) listCommon(list.docs, list.docs, set.bitmapBytes, kept);
  const docs = list.ranks ? kept : list.docs;
  for (let index = 0; index < list.length; index++)
    store<f32>(kept + (index << 2), set.frequencyAt(list, index, load<i32>(docs + (index << 2))));
  list.weighedBy = set.model.numbers;
}

/** Leaves each candidate once, and gives where they then end. */
function keepHighest(start: usize, end: usize): usize {
  const highest = Candidates.zeros();
  // Floats that are not negative are in the order of their bits.
  for (let at = start; at < end; at += ENTRY_BYTES) {
    const target = highest + (load<i32>(at) << 2);
    store<i32>(target, max(load<i32>(target), load<i32>(at, 4)));
  }
  let kept = start;
  for (let at = start; at < end; at += ENTRY_BYTES) {
    const ordinal = load<i32>(at);
    const frequency = load<i32>(highest + (ordinal << 2));
    store<i32>(kept, ordinal);
    store<i32>(kept, frequency, 4);
    store<i32>(highest + (ordinal << 2), 0);
    kept += <usize>(frequency !== 0) * ENTRY_BYTES;
  }
  return kept;
}
