import { EXACT_MARK, type Lexicon, Tokenizer } from '../../common/index.js';
import {
  BLOCK_GAP,
  BODY,
  FIELD_COUNT,
  FURNITURE_MARK,
  lengthCode,
  MAX_NAME_WORDS,
  nameTerm,
  POSITION_BITS,
  POSITION_MASK,
} from '../format/fields.js';
import type { PostingWriter } from '../format/PostingWriter.js';
import type { TermWriter } from '../format/TermWriter.js';
import type { Sketch } from './sketch.js';

/** A document is cut short after about this many distinct words, which only generated noise reaches. */
export const MAX_DISTINCT_WORDS = 400_000;
/** Words are counted only past this many tokens, so ordinary documents pay nothing for it. */
const UNCOUNTED_TOKENS = 100_000;

/**
 * Records the tokens of documents in order, then sorts them by term in two linear passes.
 * Within a document, fields must come in the order of their numbers.
 */
export class Inverter {
  /** Two numbers for each token: twice its word's number (plus one for furniture), and its place. */
  private tokens = new Int32Array(1 << 10);
  private used = 0;
  private readonly tokenizer = new Tokenizer();
  private readonly docEnds: number[] = [];
  private readonly fieldLengths = new Int32Array(FIELD_COUNT);
  private readonly lateWords = new Set<number>();
  private countsFrom = 0;
  private language = 'en';
  private field = 0;
  private furniture = 0;
  /** Of the next token in the current field. */
  position = 0;

  constructor(private readonly lexicon: Lexicon) {}

  get tokenCount(): number {
    return this.used / 2;
  }

  /** Some of the current document's text was left out. */
  get isCutShort(): boolean {
    return this.lateWords.size >= MAX_DISTINCT_WORDS;
  }

  startDocument(latinLanguage: string): void {
    this.lateWords.clear();
    this.countsFrom = this.used + UNCOUNTED_TOKENS * 2;
    this.language = latinLanguage;
    this.fieldLengths.fill(0);
  }

  startField(field: number): void {
    this.field = field;
    this.position = this.furniture = 0;
  }

  /** Furniture has terms of its own, and adds to no field's length. */
  startFurniture(): void {
    this.startField(BODY);
    this.furniture = 1;
  }

  /** Goes on in the current block of text. */
  addText(text: string, sketch?: Sketch): void {
    const { lexicon, tokenizer, language, furniture } = this;
    const base = this.field << POSITION_BITS;
    tokenizer.reset(text);
    let { position } = this;
    for (let previous = 0; position < POSITION_MASK && tokenizer.next(); position++) {
      if (this.used > this.countsFrom && this.isCutShort) break;
      const word = lexicon.word(tokenizer, language);
      if (tokenizer.continuesRun) this.push(lexicon.pair(previous, word) * 2 + furniture, base + position - 1);
      this.push(word * 2 + furniture, base + position);
      sketch?.add(lexicon.hashes[word]);
      previous = word;
    }
    if (!furniture) this.fieldLengths[this.field] += position - this.position;
    this.position = position;
  }

  endBlock(): void {
    this.position += BLOCK_GAP;
  }

  addBlock(text: string, sketch?: Sketch): void {
    this.addText(text, sketch);
    this.endBlock();
  }

  /** Text that may be the name of something. It also gets a term as a whole, which a query of just those words finds. */
  addName(text: string, sketch?: Sketch): void {
    const { used, position } = this;
    this.addText(text, sketch);
    if (this.position - position > MAX_NAME_WORDS + 1) return;
    const forms: string[] = [];
    // A pair of characters repeats the place of the first of them.
    for (let at = used, place = -1; at < this.used; at += 2) {
      if (this.tokens[at + 1] <= place) continue;
      place = this.tokens[at + 1];
      forms.push(this.lexicon.exactTermOf(this.tokens[at] >> 1).slice(EXACT_MARK.length));
    }
    const term = nameTerm(forms);
    if (term !== undefined) this.push(this.lexicon.literal(term) * 2, this.tokens[used + 1]);
  }

  /** A term that only filters. */
  addLiteral(term: string): void {
    this.push(this.lexicon.literal(term) * 2, BODY << POSITION_BITS);
  }

  /** Gives the length code of each field. */
  endDocument(): Uint8Array {
    this.docEnds.push(this.used);
    return Uint8Array.from(this.fieldLengths, lengthCode);
  }

  writeTerms(writer: TermWriter): void {
    const ends = this.countBySlot();
    const { docs, places } = this.sortBySlot(ends);
    const { terms } = this.lexicon;
    const startOf = (slot: number): number => (slot === 0 ? 0 : ends[slot - 1]);
    // FURNITURE_MARK sorts after the first character of every term.
    for (const [furniture, mark] of ['', FURNITURE_MARK].entries()) {
      const present: string[] = [];
      for (let slot = furniture; slot < ends.length; slot += 2) {
        if (ends[slot] > startOf(slot)) present.push(terms[slot >> 1]);
      }
      // The default order is that of code units, and needs no call for each comparison.
      for (const term of present.sort()) {
        const slot = this.lexicon.numberOf(term) * 2 + furniture;
        addOccurrences(writer.postings, docs, places, startOf(slot), ends[slot]);
        writer.endTerm(mark + term);
      }
    }
    writer.finish();
  }

  /** A slot is twice a term's number, plus one for furniture. Gives the count of occurrences of each. */
  private countBySlot(): Int32Array {
    const { wordStarts, wordTerms, terms } = this.lexicon;
    const byWord = new Int32Array(wordStarts.length * 2);
    for (let i = 0; i < this.used; i += 2) byWord[this.tokens[i]]++;
    const bySlot = new Int32Array(terms.length * 2);
    for (let token = 0; token < byWord.length; token++) {
      if (byWord[token] === 0) continue;
      for (let at = wordStarts[token >> 1]; at < wordStarts[(token >> 1) + 1]; at++) {
        bySlot[wordTerms[at] * 2 + (token & 1)] += byWord[token];
      }
    }
    return bySlot;
  }

  /** Turns `counts` into the end of each slot's occurrences. */
  private sortBySlot(counts: Int32Array): { docs: Int32Array; places: Int32Array } {
    const { wordStarts, wordTerms } = this.lexicon;
    const { tokens, docEnds } = this;
    let total = 0;
    for (let slot = 0; slot < counts.length; slot++) {
      const count = counts[slot];
      counts[slot] = total;
      total += count;
    }
    const docs = new Int32Array(total);
    const places = new Int32Array(total);
    for (let doc = 0, i = 0; doc < docEnds.length; doc++) {
      for (; i < docEnds[doc]; i += 2) {
        const token = tokens[i];
        for (let at = wordStarts[token >> 1], end = wordStarts[(token >> 1) + 1]; at < end; at++) {
          const target = counts[wordTerms[at] * 2 + (token & 1)]++;
          docs[target] = doc;
          places[target] = tokens[i + 1];
        }
      }
    }
    return { docs, places };
  }

  private push(token: number, place: number): void {
    if (this.used === this.tokens.length) {
      const larger = new Int32Array(this.used * 2);
      larger.set(this.tokens);
      this.tokens = larger;
    }
    if (this.used > this.countsFrom) this.lateWords.add(token);
    this.tokens[this.used++] = token;
    this.tokens[this.used++] = place;
  }
}

function addOccurrences(postings: PostingWriter, docs: Int32Array, places: Int32Array, from: number, to: number): void {
  for (let start = from, end = from; start < to; start = end) {
    const doc = docs[start];
    while (end < to && docs[end] === doc) end++;
    postings.addPlaces(doc, places, start, end);
  }
}
