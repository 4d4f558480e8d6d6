import { IntList, type Lexicon } from '../../../common/index.js';
import { BODY, FIELD_COUNT, BOILERPLATE_MARK, POSITION_BITS } from '../format/fields.js';
import type { PostingWriter } from '../format/PostingWriter.js';
import type { TermWriter } from '../format/TermWriter.js';
import { sortSpellings } from './sortSpellings.js';
import type { Workbench } from './Workbench.js';

/** The fields, then the boilerplate. */
export const SPANS_PER_DOC = FIELD_COUNT + 1;
/** Stands between the occurrences of two terms. */
const FENCE = 0x7fffffff;
/** The document of a spot is looked up in steps of 2 to this power. */
const STEP_BITS = 7;

/** The tokens of an Inverter, sorted by term in two linear passes. A slot is twice a term, plus one for boilerplate. */
export class Occurrences {
  /** By slot: first the count of its occurrences, then where the next one goes, and so at last their end. */
  private readonly ends: Int32Array;
  /** The slots that occur, in the order of their terms. */
  private readonly slots: Int32Array;
  /** Each is a spot. That of a form with its own stem is instead the complement of that stem's index here. */
  private readonly occurrences: Int32Array;
  private readonly lexicon: Lexicon;
  private readonly spanStarts: Int32Array;
  private readonly docAtStep: Int32Array;
  private readonly places = new IntList();

  constructor({ lexicon, tokens, occurrences }: Workbench, { values: spanStarts, length: spanCount }: IntList) {
    this.lexicon = lexicon;
    this.spanStarts = spanStarts;
    this.docAtStep = docsByStep(spanStarts, spanCount);
    this.ends = countBySlot(lexicon, tokens);
    this.slots = this.sortedSlots();
    this.occurrences = this.makeRoom(occurrences);
    this.distribute(tokens);
  }

  writeTo(writer: TermWriter): void {
    const { slots, ends } = this;
    const { terms } = this.lexicon;
    const { term, postings } = writer;
    for (let at = 0, start = 1; at < slots.length; start = ends[slots[at++]] + 1) {
      const slot = slots[at];
      this.addPostings(postings, start, ends[slot]);
      term.length = 0;
      if (slot & 1) term.push(BOILERPLATE_MARK.charCodeAt(0));
      for (let unit = terms.startOf(slot >> 1), end = terms.endOf(slot >> 1); unit < end; unit++)
        term.push(terms.units[unit]);
      writer.endTerm();
    }
    writer.finish();
  }

  /** BOILERPLATE_MARK sorts after the first character of every term. */
  private sortedSlots(): Int32Array {
    const { ends } = this;
    const present = new IntList();
    for (let slot = 0; slot < ends.length; slot += 2) if (ends[slot] + ends[slot + 1] > 0) present.push(slot >> 1);
    const terms = present.values.subarray(0, present.length);
    sortSpellings(this.lexicon.terms, terms);
    const slots = new IntList();
    for (let boilerplate = 0; boilerplate < 2; boilerplate++) {
      for (let at = 0; at < terms.length; at++)
        if (ends[terms[at] * 2 + boilerplate] > 0) slots.push(terms[at] * 2 + boilerplate);
    }
    return slots.values.subarray(0, slots.length);
  }

  private makeRoom(room: IntList): Int32Array {
    const { slots, ends } = this;
    let total = 1;
    for (let at = 0; at < slots.length; at++) {
      const count = ends[slots[at]];
      ends[slots[at]] = total;
      total += count + 1;
    }
    if (room.values.length < total) room.values = new Int32Array(total + (total >> 3));
    return room.values.fill(FENCE, 0, total);
  }

  private distribute({ values: tokens, length }: IntList): void {
    const { ends, occurrences, lexicon } = this;
    const wordStarts = lexicon.wordStarts.values;
    const wordTerms = lexicon.wordTerms.values;
    for (let token = 0; token < length; token += 2) {
      const word = tokens[token] >> 1;
      const boilerplate = tokens[token] & 1;
      const spot = tokens[token + 1];
      let at = wordStarts[word];
      if (lexicon.hasOwnStem(word)) {
        const ofStem = ends[wordTerms[at + 1] * 2 + boilerplate]++;
        occurrences[ofStem] = spot;
        occurrences[ends[wordTerms[at] * 2 + boilerplate]++] = ~ofStem;
        at += 2;
      }
      for (const end = wordStarts[word + 1]; at < end; at++)
        occurrences[ends[wordTerms[at] * 2 + boilerplate]++] = spot;
    }
  }

  private addPostings(postings: PostingWriter, from: number, to: number): void {
    const { occurrences, spanStarts } = this;
    this.places.reserve(to - from);
    const places = this.places.values;
    for (let at = from; at < to;) {
      const first = occurrences[at];
      let spot = first < 0 ? occurrences[~first] : first;
      let doc = this.docAtStep[spot >> STEP_BITS];
      while (spot >= spanStarts[(doc + 1) * SPANS_PER_DOC]) doc++;
      const base = doc * SPANS_PER_DOC;
      const docEnd = spanStarts[base + SPANS_PER_DOC];
      let span = spot >= spanStarts[base + BODY] ? BODY : 0;
      let count = 0;
      // So far they are a run of its stem's occurrences.
      let isRun = first < 0;
      for (let occurrence = first; spot < docEnd; spot = occurrence < 0 ? occurrences[~occurrence] : occurrence) {
        while (spot >= spanStarts[base + span + 1]) span++;
        isRun &&= occurrence === first - count;
        places[count++] = (Math.min(span, BODY) << POSITION_BITS) + spot - spanStarts[base + span];
        occurrence = occurrences[++at];
      }
      const before = isRun ? occurrences[~first - 1] : 0;
      const isWholeRun =
        isRun && (before === FENCE || before < spanStarts[base]) && occurrences[~first + count] >= docEnd;
      postings.add(doc, places, count, isWholeRun);
    }
  }
}

function countBySlot({ wordStarts, wordTerms, terms, size }: Lexicon, { values: tokens, length }: IntList): Int32Array {
  const byWord = new Int32Array(size * 2);
  for (let at = 0; at < length; at += 2) byWord[tokens[at]]++;
  const bySlot = new Int32Array(terms.size * 2);
  for (let token = 0; token < byWord.length; token++) {
    if (byWord[token] === 0) continue;
    for (let at = wordStarts.values[token >> 1]; at < wordStarts.values[(token >> 1) + 1]; at++) {
      bySlot[wordTerms.values[at] * 2 + (token & 1)] += byWord[token];
    }
  }
  return bySlot;
}

function docsByStep(spanStarts: Int32Array, spanCount: number): Int32Array {
  const docs = new Int32Array(((spanCount > 0 ? spanStarts[spanCount - 1] - 1 : 0) >> STEP_BITS) + 1);
  for (let step = 1, doc = 0; step < docs.length; step++) {
    while (step << STEP_BITS >= spanStarts[(doc + 1) * SPANS_PER_DOC]) doc++;
    docs[step] = doc;
  }
  return docs;
}
