import type { IntList } from '../../common/index.js';
import {
  type Bitmap,
  bitmapWords,
  BODY,
  CODE_VALUE,
  FIELD_COUNT,
  FIELD_COUNTS,
  HAS_FIELDS,
  hasBit,
  type IndexFile,
  lowestBit,
  PostingList,
  type Segment,
  unite,
  type Zone,
} from '../../indexer/index.js';
import type { Budget } from '../retrieval/SearchIndex.js';
import { CODES, type FieldModel } from '../scoring/FieldModel.js';
import type { Corpus } from './Corpus.js';
import type { FoundTerms } from './TermFinder.js';

/** What opening a list costs, in units of the budget, and how many of its documents make one more. */
const OPENING_COST = 100;
const DECODED_PER_UNIT = 8;

/** Documents that have a word, in no order, with its weighted count in each. */
export interface Frequencies {
  docs: Int32Array;
  values: Float64Array;
  length: number;
  /** The candidates that were looked for. */
  among: Bitmap;
}

/** What the term sets of one search in one segment share. */
export interface TermSetOwner {
  corpus: Corpus;
  segment: Segment;
  budget: Budget;
  emptyBitmap(): Bitmap;
  stemOf(term: string, zone: Zone): TermSet;
}

/** The postings of one word in one zone of a segment. Where a document has several of its terms, the one that counts most stands for them. */
export class TermSet {
  /** An upper bound on its documents. */
  readonly cost: number;
  private readonly lengths: Uint8Array;
  /** The length code of a document's field is at `doc · stride + shift + field`. */
  private readonly stride: number;
  private readonly shift: number;
  private opened?: PostingList[];
  private bitmap?: Bitmap;
  private weighed?: Frequencies;
  /** The document that was last asked about, and where it is: which list, and its index there or -1. */
  private doc = -1;
  private list = 0;
  private index = -1;
  private placedDoc = -1;
  private placeList?: IntList;
  private stem?: { list: number; set: TermSet };

  constructor(
    private readonly terms: TermSetOwner,
    private readonly found: FoundTerms,
    private readonly zone: Zone,
    private readonly file: IndexFile,
    readonly model: FieldModel,
  ) {
    this.cost = found.docCount;
    this.lengths = file.column('lengths', Uint8Array);
    this.stride = zone === 'links' ? 1 : FIELD_COUNT;
    this.shift = zone === 'links' ? -BODY : 0;
  }

  /** It must not be changed. */
  docs(): Bitmap {
    if (this.bitmap) return this.bitmap;
    const lists = this.lists();
    if (lists.length === 1 && lists[0].bitmap) return (this.bitmap = lists[0].bitmap);
    const bitmap = (this.bitmap = this.terms.emptyBitmap());
    for (const list of lists) list.addTo(bitmap);
    return bitmap;
  }

  addTo(target: Bitmap): void {
    if (this.bitmap) unite(target, this.bitmap);
    else for (const list of this.lists()) list.addTo(target);
  }

  has(doc: number): boolean {
    return this.bitmap ? hasBit(this.bitmap, doc) : this.locate(doc);
  }

  /** For many candidates at once. */
  frequencies(candidates: Bitmap, candidateCount: number): Frequencies {
    if (this.weighed?.among === candidates) return this.weighed;
    const lists = this.lists();
    const { numbers, fractions } = this.terms.corpus.scratch;
    const room = (this.found.mayOverlap ? this.cost : Math.min(this.cost, candidateCount)) + 1;
    const weighed = { docs: numbers.take(room), values: fractions.take(room), length: 0, among: candidates };
    const [indexes, places] = [numbers.take(room), numbers.take(room)];
    for (const list of lists) {
      const end = list.select(candidates, weighed.docs, indexes, weighed.length);
      if (end > weighed.length) this.weigh(list, weighed, indexes, places, weighed.length, end);
      weighed.length = end;
    }
    this.charge(weighed.length);
    if (this.found.mayOverlap) weighed.length = this.keepHighest(weighed);
    return (this.weighed = weighed);
  }

  /** The weighted count in `doc`, which is 0 if it lacks the word. */
  frequency(doc: number): number {
    return this.locate(doc) ? this.frequencyAt(this.lists()[this.list], this.index, doc) : 0;
  }

  /** The mask of the fields in which a document has the word. */
  fields(doc: number): number {
    let mask = 0;
    for (const list of this.lists()) {
      const index = list.indexOf(doc);
      if (index >= 0) mask |= list.readCounts(index);
    }
    this.charge(this.found.entries.length);
    return mask;
  }

  /** What each field adds to the frequency of a document that has the word. */
  frequencyByField(doc: number): number[] {
    this.locate(doc);
    const mask = this.lists()[this.list].readCounts(this.index);
    return Array.from(FIELD_COUNTS, (count, field) =>
      mask & (1 << field) ? this.fieldFrequency(doc, field, count) : 0,
    );
  }

  fieldFrequency(doc: number, field: number, count: number): number {
    return this.model.fieldFrequency(field, count, this.lengths[doc * this.stride + this.shift + field]);
  }

  /** Counts work that was done on this word against the budget. */
  charge(units: number): void {
    this.terms.budget.left -= units;
  }

  /** Of a document that has the word. They are valid until another is asked for. */
  places(doc: number): IntList {
    if (this.placedDoc === doc) return this.placeList as IntList;
    this.locate(doc);
    const list = this.lists()[this.list];
    if (list.sharesPlaces(this.index)) {
      if (this.stem?.list !== this.list)
        this.stem = { list: this.list, set: this.terms.stemOf(this.found.entries[this.list].term, this.zone) };
      return this.stem.set.places(doc);
    }
    const places = (this.placeList ??= this.terms.corpus.scratch.list());
    list.readPlaces(this.index, places);
    this.placedDoc = doc;
    this.charge(4 + (places.length >> 2));
    return places;
  }

  private lists(): PostingList[] {
    return this.opened ?? this.open();
  }

  private open(): PostingList[] {
    const { segment, corpus } = this.terms;
    const { entries } = this.found;
    const decoded = Math.min(this.cost, entries.length * bitmapWords(segment.size) * 4);
    this.charge(entries.length * OPENING_COST + Math.floor(decoded / DECODED_PER_UNIT));
    return (this.opened = entries.map(
      (entry) => new PostingList(this.file, entry, segment.size, corpus.scratch.lasting),
    ));
  }

  private locate(doc: number): boolean {
    if (doc === this.doc) return this.index >= 0;
    const lists = this.lists();
    this.doc = doc;
    this.index = -1;
    if (lists.length > 1 && !hasBit(this.docs(), doc)) return false;
    if (this.found.mayOverlap) return this.locateHighest(doc);
    // Neighbours are mostly in one language.
    this.index = lists[this.list].indexOf(doc);
    for (let list = 0; this.index < 0 && list < lists.length; list++)
      this.index = lists[(this.list = list)].indexOf(doc);
    return this.index >= 0;
  }

  /** Ties go by term, so that no layout of segments shows. */
  private locateHighest(doc: number): boolean {
    const { entries } = this.found;
    let highest = -1;
    this.lists().forEach((list, number) => {
      const index = list.indexOf(doc);
      if (index < 0) return;
      const frequency = this.frequencyAt(list, index, doc);
      if (frequency < highest || (frequency === highest && entries[number].term > entries[this.list].term)) return;
      highest = frequency;
      this.list = number;
      this.index = index;
    });
    this.charge(entries.length >> 1);
    return this.index >= 0;
  }

  private frequencyAt(list: PostingList, index: number, doc: number): number {
    const { bytes } = list;
    const code = bytes[list.codesAt + index];
    if ((code & HAS_FIELDS) === 0) return this.fieldFrequency(doc, BODY, code & CODE_VALUE);
    let at = list.countsAt(index);
    let sum = 0;
    let mask = 0;
    for (let shift = 0, byte = 0x80; byte > 0x7f; shift += 7) mask |= ((byte = bytes[at++]) & 0x7f) << shift;
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      let byte = bytes[at++];
      let count = byte & 0x7f;
      for (let shift = 7; byte > 0x7f; shift += 7) count |= ((byte = bytes[at++]) & 0x7f) << shift;
      sum += this.fieldFrequency(doc, lowestBit(rest), count);
    }
    return sum;
  }

  /** All are first taken to have the word in the body only, which needs no branch, and the others are then put right. */
  private weigh(
    list: PostingList,
    { docs, values }: Frequencies,
    indexes: Int32Array,
    places: Int32Array,
    start: number,
    end: number,
  ): void {
    const { bytes, codesAt } = list;
    const { lengths, stride } = this;
    const { bodyFrequencies } = this.model;
    const body = this.shift + BODY;
    let others = start;
    for (let at = start; at < end; at++) {
      const index = indexes[at];
      const code = bytes[codesAt + index];
      values[at] = bodyFrequencies[(code & CODE_VALUE) * CODES + lengths[docs[at] * stride + body]];
      indexes[others] = index;
      places[others] = at;
      others += code >> 7;
    }
    for (let at = start; at < others; at++) values[places[at]] = this.frequencyAt(list, indexes[at], docs[places[at]]);
  }

  /** Leaves each document once, and gives how many that is. */
  private keepHighest({ docs, values, length }: Frequencies): number {
    const highest = this.terms.corpus.scratch.byDocument(this.terms.segment.size);
    for (let at = 0; at < length; at++) if (values[at] > highest[docs[at]]) highest[docs[at]] = values[at];
    let kept = 0;
    for (let at = 0; at < length; at++) {
      const doc = docs[at];
      if (highest[doc] === 0) continue;
      docs[kept] = doc;
      values[kept++] = highest[doc];
      highest[doc] = 0;
    }
    return kept;
  }
}
