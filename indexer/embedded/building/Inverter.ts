import {
  type Compound,
  exactTerm,
  IntList,
  type Lexicon,
  mayHoldSymbol,
  namedSymbol,
  SymbolFinder,
  Tokenizer,
} from '../../../common/index.js';
import {
  BLOCK_GAP,
  BODY,
  Field,
  FIELD_COUNT,
  lengthCode,
  MAX_NAME_WORDS,
  nameTerm,
  POSITION_MASK,
} from '../format/fields.js';
import type { TermWriter } from '../format/TermWriter.js';
import { Occurrences, SPANS_PER_DOC } from './Occurrences.js';
import type { Sketch } from '../../signals/sketch.js';
import type { Workbench } from './Workbench.js';

/** A document is cut short after about this many distinct words, which only generated noise reaches. */
export const MAX_DISTINCT_WORDS = 400_000;
/** Words are counted only past this many tokens, so ordinary documents pay nothing for it. */
const UNCOUNTED_TOKENS = 100_000;

const PAIR: Compound = { tag: 1, termOf: (forms) => exactTerm(forms.join('')) };
const NAME: Compound = { tag: 2, termOf: nameTerm };

/**
 * Records the tokens of documents in order. All their fields lie end to end as spans of one row of spots, so one number
 * tells document, field and position. Within a document, fields must come in the order of their numbers.
 */
export class Inverter {
  /** Two numbers for each token: twice its word's number (plus one for boilerplate), and its spot. */
  private readonly tokens: IntList;
  private readonly spanStarts = new IntList();
  private readonly tokenizer = new Tokenizer();
  private readonly symbols = new SymbolFinder();
  private readonly parts = new IntList();
  private readonly fieldLengths = new Int32Array(FIELD_COUNT);
  private readonly lateWords = new Set<number>();
  private countsFrom = 0;
  private language = 'en';
  private docCount = 0;
  private field = 0;
  private boilerplate = 0;
  private spanStart = 0;
  private spot = 0;

  private readonly lexicon: Lexicon;

  /** It has the workbench to itself until its terms are written. */
  constructor(private readonly bench: Workbench) {
    this.lexicon = bench.lexicon;
    this.tokens = bench.tokens;
    this.tokens.length = 0;
  }

  get tokenCount(): number {
    return this.tokens.length / 2;
  }

  /** Of the next token in the current field. */
  get position(): number {
    return this.spot - this.spanStart;
  }

  /** Some of the current document's text was left out. */
  get isCutShort(): boolean {
    return this.lateWords.size >= MAX_DISTINCT_WORDS;
  }

  startDocument(latinLanguage: string): void {
    if (this.lateWords.size > 0) this.lateWords.clear();
    this.countsFrom = this.tokens.length + UNCOUNTED_TOKENS * 2;
    this.language = latinLanguage;
    this.fieldLengths.fill(0);
  }

  startField(field: number): void {
    this.startSpan(field);
    this.field = field;
    this.boilerplate = 0;
  }

  /** Boilerplate has terms of its own, and adds to no field's length. */
  startBoilerplate(): void {
    this.startSpan(FIELD_COUNT);
    this.field = BODY;
    this.boilerplate = 1;
  }

  /** Goes on in the current block of text. A name also gets a term as a whole, which a query of just its words finds. */
  addText(text: string, isName = false): void {
    this.tokenizer.reset(text);
    this.addTokens(text.length, isName);
  }

  /** The same for a stretch of a page's code units. */
  addUnits(units: Uint16Array, start: number, end: number, isName: boolean, sketch?: Sketch): void {
    this.tokenizer.resetTo(units, start, end);
    this.addTokens(end, isName, sketch);
  }

  endBlock(): void {
    this.spot += BLOCK_GAP;
  }

  addBlock(text: string, isName = false): void {
    this.addText(text, isName);
    this.endBlock();
  }

  /** A term that only filters. */
  addLiteral(term: string): void {
    this.push(this.lexicon.literal(term) * 2, this.spanStart);
  }

  /** Gives the length code of each field. */
  endDocument(): Uint8Array {
    this.spot++;
    this.startSpan(SPANS_PER_DOC);
    this.docCount++;
    const codes = new Uint8Array(FIELD_COUNT);
    for (let field = 0; field < FIELD_COUNT; field++) codes[field] = lengthCode(this.fieldLengths[field]);
    return codes;
  }

  /** Of its only document, in order. A span is a field's number, or FIELD_COUNT for the boilerplate. */
  forEachToken(visit: (span: number, spot: number, word: number) => void): void {
    const [{ values: tokens, length }, starts] = [this.tokens, this.spanStarts.values];
    for (let at = 0, span = 0; at < length; at += 2) {
      while (tokens[at + 1] >= starts[span + 1]) span++;
      visit(span, tokens[at + 1], tokens[at] >> 1);
    }
  }

  writeTerms(writer: TermWriter): void {
    new Occurrences(this.bench, this.spanStarts).writeTo(writer);
  }

  private startSpan(span: number): void {
    while (this.spanStarts.length <= this.docCount * SPANS_PER_DOC + span) this.spanStarts.push(this.spot);
    this.spanStart = this.spot;
  }

  private addTokens(end: number, isName: boolean, sketch?: Sketch): void {
    const { lexicon, tokenizer, language, boilerplate, spot: first, tokens } = this;
    const { units } = tokenizer;
    let gap = tokenizer.end;
    this.symbols.reset(units, gap, end, isName);
    const firstToken = tokens.length;
    const limit = this.spanStart + POSITION_MASK;
    let spot = first;
    for (let previous = 0; spot < limit && tokenizer.next(); spot++) {
      const word = lexicon.word(tokenizer, language);
      const gapEnd = tokenizer.start;
      const hasSymbols = gapEnd - gap > 1 && mayHoldSymbol(units, gap, gapEnd);
      if (tokenizer.continuesRun) this.addPair(previous, word, spot - 1);
      if (tokens.length > this.countsFrom && this.lateWords.add(word).size >= MAX_DISTINCT_WORDS) break;
      this.push(word * 2 + boilerplate, spot);
      if (hasSymbols) this.addSymbols(gap, gapEnd, spot);
      gap = tokenizer.end;
      sketch?.add(lexicon.traits.values[word] >> 1);
      previous = word;
    }
    if (isName && spot > first && spot - first <= MAX_NAME_WORDS + 1) this.addName(firstToken, first);
    const endsInSymbols = spot < limit && !this.isCutShort && mayHoldSymbol(units, gap, end);
    if (endsInSymbols && this.addSymbols(gap, end, spot)) spot++;
    if (!boilerplate) this.fieldLengths[this.field] += spot - first;
    this.spot = spot;
  }

  /** A symbol shares the spot of the token after it, so that a phrase still runs across it. Says whether there was one. */
  private addSymbols(from: number, to: number, spot: number): boolean {
    const found = this.field === Field.url ? [] : this.symbols.between(from, to);
    if (found.length === 0) return false;
    const forms = new Set(found.flatMap(({ text, isNamed }) => (isNamed ? [text, namedSymbol(text)] : [text])));
    for (const form of forms) this.push(this.lexicon.literal(exactTerm(form)) * 2 + this.boilerplate, spot);
    return true;
  }

  private addPair(first: number, second: number, spot: number): void {
    const { parts } = this;
    parts.length = 0;
    parts.push(first);
    parts.push(second);
    const pair = this.lexicon.compound(PAIR, parts);
    if (this.tokens.length > this.countsFrom) this.lateWords.add(pair);
    this.push(pair * 2 + this.boilerplate, spot);
  }

  private addName(firstToken: number, firstSpot: number): void {
    const { parts, tokens } = this;
    parts.length = 0;
    // A pair of characters repeats the spot of the first of them.
    for (let at = firstToken; at < tokens.length; at += 2) {
      if (tokens.values[at + 1] === firstSpot + parts.length) parts.push(tokens.values[at] >> 1);
    }
    this.push(this.lexicon.compound(NAME, parts) * 2, firstSpot);
  }

  private push(token: number, spot: number): void {
    const { tokens } = this;
    if (tokens.length + 2 > tokens.values.length) tokens.reserve(tokens.length + 2);
    tokens.values[tokens.length++] = token;
    tokens.values[tokens.length++] = spot;
  }
}
