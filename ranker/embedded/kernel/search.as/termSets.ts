/** The postings of one word in one zone of a segment. Where a document has several of its terms, the one that counts most stands for them. */
import { emptyBitmap, hasBit, unite } from './bitmaps';
import { openStem } from './host';
import { allocateZeros, Progress } from './memory';
import { Model } from './model';
import { CODE_VALUE, HAS_FIELDS, Places, PostingList, SHARES_PLACES } from './postings';
import { Varint } from './varints';

@unmanaged
export class TermSet {
  /** Its first fields are those of `Places`, which hold the places in `placedDoc`. */
  placeCount: i32;
  placeValues: usize;
  placeRoom: i32;
  placedDoc: i32;

  /** The search that the changing fields are of. */
  search: i32;
  /** The document that was last asked about, and where it is: in which list, and its index there or -1. */
  doc: i32;
  list: i32;
  index: i32;
  /** All its documents, once they have been needed. */
  docs: usize;
  /** Its frequencies among the candidates of this step. */
  step: i32;
  weighed: usize;
  weighedEnd: usize;

  model: Model;
  /** The length code of a document's field is at `lengths + doc · stride + field`. */
  lengths: usize;
  stride: i32;
  bitmapBytes: usize;
  mayOverlap: bool;
  /** A search is charged this even if the lists are in the cache, so that its outcome does not depend on those before. */
  openingCost: i32;
  /** The lists follow. Of two that tie, the earlier wins. */
  listCount: i32;

  @inline listAt(number: i32): PostingList {
    return load<PostingList>(changetype<usize>(this) + (number << 2), offsetof<TermSet>());
  }

  @inline enter(): void {
    if (this.search === Progress.search) return;
    this.search = Progress.search;
    this.doc = this.placedDoc = -1;
    this.docs = this.placeRoom = 0;
    Progress.work += this.openingCost;
  }

  /** It must not be changed. */
  bitmap(): usize {
    this.enter();
    if (this.docs) return this.docs;
    if (this.listCount === 1 && this.listAt(0).ranks) return (this.docs = this.listAt(0).docs);
    const docs = (this.docs = emptyBitmap(this.bitmapBytes));
    for (let number = 0; number < this.listCount; number++) this.listAt(number).addTo(docs, this.bitmapBytes);
    return docs;
  }

  /** False if the document lacks the word. */
  locate(doc: i32): bool {
    this.enter();
    if (doc === this.doc) return this.index >= 0;
    this.doc = doc;
    this.index = -1;
    if (this.listCount > 1 && !hasBit(this.docs || this.bitmap(), doc)) return false;
    if (this.mayOverlap) return this.locateHighest(doc);
    // Neighbours are mostly in one language.
    for (let tried = 0; tried < this.listCount; tried++) {
      if ((this.index = this.listAt(this.list).indexOf(doc)) >= 0) return true;
      if (++this.list === this.listCount) this.list = 0;
    }
    return false;
  }

  locateHighest(doc: i32): bool {
    let highest = -1.0;
    for (let number = 0; number < this.listCount; number++) {
      const index = this.listAt(number).indexOf(doc);
      const frequency = index < 0 ? -1.0 : <f64>this.frequencyAt(this.listAt(number), index, doc);
      if (frequency <= highest) continue;
      highest = frequency;
      this.list = number;
      this.index = index;
    }
    Progress.work += this.listCount >> 1;
    return this.index >= 0;
  }

  /** It is rounded to a float, so that it is the same whether the list has kept it or not. */
  @inline frequencyAt(list: PostingList, index: i32, doc: i32): f32 {
    if (list.weighedBy === this.model.numbers) return load<f32>(list.frequencies + (index << 2));
    const code = list.codeOf(index);
    if (code & HAS_FIELDS) return <f32>this.frequencyInFields(list, index, doc);
    const lengthCode = <i32>load<u8>(this.lengths + doc * this.stride + this.model.body);
    return load<f32>(this.model.bodyFrequencies + ((((code & CODE_VALUE) << 8) + lengthCode) << 2));
  }

  frequencyInFields(list: PostingList, index: i32, doc: i32): f64 {
    let sum = 0.0;
    for (let rest = Varint.read(list.countsAt(index)); rest; rest &= rest - 1)
      sum += this.fieldFrequency(doc, ctz(rest), <f64>Varint.read(Varint.end));
    return sum;
  }

  @inline fieldFrequency(doc: i32, field: i32, count: f64): f64 {
    return this.model.fieldFrequency(field, count, <i32>load<u8>(this.lengths + doc * this.stride + field));
  }

  /** Of a document that has the word. They are valid until another is asked for. */
  places(doc: i32): Places {
    this.locate(doc);
    const places = changetype<Places>(this);
    if (this.placedDoc === doc) return places;
    const list = this.listAt(this.list);
    if (list.codeOf(this.index) & SHARES_PLACES) {
      if (!list.stem) list.stem = openStem(changetype<usize>(this), this.list);
      return changetype<TermSet>(list.stem).places(doc);
    }
    list.readPlaces(this.index, this.model.body, places);
    this.placedDoc = doc;
    Progress.work += 4 + (places.length >> 2);
    return places;
  }
}

/** Its lists are then given with `putList`. */
export function openSet(
  listCount: i32,
  mayOverlap: bool,
  openingCost: i32,
  model: Model,
  lengths: usize,
  stride: i32,
  bitmapBytes: usize,
): TermSet {
  const set = changetype<TermSet>(allocateZeros(offsetof<TermSet>() + (listCount << 2)));
  set.listCount = listCount;
  set.mayOverlap = mayOverlap;
  set.openingCost = openingCost;
  set.model = model;
  set.lengths = lengths;
  set.stride = stride;
  set.bitmapBytes = bitmapBytes;
  return set;
}

export function putList(set: TermSet, number: i32, list: PostingList): void {
  store<PostingList>(changetype<usize>(set) + (number << 2), list, offsetof<TermSet>());
}

export function addDocs(target: usize, set: TermSet): void {
  unite(target, set.bitmap(), set.bitmapBytes);
}

export function docsOf(set: TermSet): usize {
  return set.bitmap();
}

export function hasDoc(set: TermSet, doc: i32): bool {
  set.enter();
  return set.docs ? hasBit(set.docs, doc) : set.locate(doc);
}

/** The weighted count, which is 0 if the document lacks the word. */
export function frequencyOf(set: TermSet, doc: i32): f64 {
  return set.locate(doc) ? <f64>set.frequencyAt(set.listAt(set.list), set.index, doc) : 0;
}

/** What one field adds to the frequency of a document that has the word. */
export function frequencyInField(set: TermSet, doc: i32, field: i32): f64 {
  set.locate(doc);
  const list = set.listAt(set.list);
  const code = list.codeOf(set.index);
  if (!(code & HAS_FIELDS)) return field === set.model.body ? set.fieldFrequency(doc, field, code & CODE_VALUE) : 0;
  for (let rest = Varint.read(list.countsAt(set.index)); rest; rest &= rest - 1) {
    const count = Varint.read(Varint.end);
    if (ctz(rest) === field) return set.fieldFrequency(doc, field, count);
  }
  return 0;
}

/** The mask of the fields in which a document has the word. */
export function fieldsOf(set: TermSet, doc: i32): i32 {
  set.enter();
  let mask = 0;
  for (let number = 0; number < set.listCount; number++) {
    const index = set.listAt(number).indexOf(doc);
    if (index >= 0) mask |= set.listAt(number).fieldsOf(index, set.model.body);
  }
  Progress.work += set.listCount;
  return mask;
}

export function placesOf(set: TermSet, doc: i32): Places {
  return set.places(doc);
}
