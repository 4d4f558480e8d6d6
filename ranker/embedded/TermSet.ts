import { FIELD_COUNT, NO_MORE_DOCS, Places, type PostingCursor } from '../../indexer/index.js';
import type { Budget } from '../SearchIndex.js';
import type { FieldModel } from './FieldModel.js';

/**
 * The cursors of one word in one zone of a segment, moved as one. Matchers and the scorer share them, which is safe
 * because nothing ever seeks past the next document that the search may look at.
 */
export class TermSet {
  private doc = -1;
  /** The cursor that stands on `doc`. The others, mostly for other languages, are left alone until it reaches the first of them. */
  private leader: PostingCursor;
  private othersDoc = -1;
  private weighedDoc = -1;
  private weighed = 0;
  /** Where a document has several of the terms, the one that counts most stands for them. */
  private best: PostingCursor;
  private placedDoc = -1;
  private readonly placeList = new Places();

  constructor(
    private readonly cursors: PostingCursor[],
    /** An upper bound on its documents. */
    readonly cost: number,
    readonly model: FieldModel,
    readonly lengths: Uint8Array,
    private readonly budget: Budget,
  ) {
    this.leader = this.best = cursors[0];
  }

  /** The first document at or after `target`. */
  seek(target: number): number {
    if (this.doc >= target) return this.doc;
    this.budget.left--;
    if (target <= this.othersDoc && this.leader.seek(target) <= this.othersDoc) return (this.doc = this.leader.doc);
    return this.seekAll(target);
  }

  /** The weighted count in `doc`, which is 0 if it lacks the word. */
  frequency(doc: number): number {
    if (this.seek(doc) !== doc) return 0;
    if (this.weighedDoc === doc) return this.weighed;
    this.weighedDoc = doc;
    if (doc < this.othersDoc) return (this.weighed = this.model.frequency((this.best = this.leader), this.lengths));
    let highest = -1;
    for (const cursor of this.cursors) {
      const frequency = cursor.doc === doc ? this.model.frequency(cursor, this.lengths) : -1;
      if (frequency > highest) {
        highest = frequency;
        this.best = cursor;
      }
    }
    return (this.weighed = highest);
  }

  /** No document from `start` up to `end` has a higher frequency. */
  frequencyBound(start: number, end: number): number {
    if (this.seek(start) >= end) return 0;
    let highest = 0;
    for (const cursor of this.cursors) highest = Math.max(highest, cursor.boundBefore(end, this.model));
    return highest;
  }

  /** The mask of the fields in which a document that has the word has it. */
  fields(doc: number): number {
    return this.cursors.reduce((mask, cursor) => (cursor.doc === doc ? mask | cursor.readCounts() : mask), 0);
  }

  /** What each field adds to the frequency of a document that has the word. */
  frequencyByField(doc: number): number[] {
    this.frequency(doc);
    const mask = this.best.readCounts();
    return Array.from(this.best.counts, (count, field) =>
      mask & (1 << field) ? this.model.fieldFrequency(field, count, this.lengths[doc * FIELD_COUNT + field]) : 0,
    );
  }

  /** Counts work that was done on this word's places against the budget. */
  charge(units: number): void {
    this.budget.left -= units;
  }

  /** Of a document that has the word. */
  places(doc: number): Places {
    if (this.placedDoc !== doc) {
      if (this.cursors.length > 1) this.frequency(doc);
      this.best.readPlaces(this.placeList);
      this.placedDoc = doc;
      this.charge(this.placeList.length >> 2);
    }
    return this.placeList;
  }

  private seekAll(target: number): number {
    this.budget.left -= this.cursors.length;
    let least = NO_MORE_DOCS;
    let next = NO_MORE_DOCS;
    for (const cursor of this.cursors) {
      const doc = cursor.seek(target);
      if (doc <= least) this.leader = cursor;
      next = Math.min(next, Math.max(doc, least));
      least = Math.min(least, doc);
    }
    this.othersDoc = next;
    return (this.doc = least);
  }
}
