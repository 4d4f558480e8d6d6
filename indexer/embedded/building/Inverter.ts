import { IntList } from '../../../common/index.js';
import { BLOCK_GAP, BODY, Field, FIELD_COUNT, lengthCode, POSITION_MASK } from '../format/fields.js';
import type { IndexFileWriter } from '../format/IndexFileWriter.js';
import { TermWriter } from '../format/TermWriter.js';
import type { Workbench } from './Workbench.js';

/** A document is cut short after about this many distinct words, which only generated noise reaches. */
export const MAX_DISTINCT_WORDS = 400_000;
/** The fields, then the boilerplate. */
const SPANS_PER_DOC = FIELD_COUNT + 1;

/** As in parts.as/recording.ts. */
const TOKEN_BYTES = 8;
const IS_BOILERPLATE = 1;
const IS_NAME = 2;
const IS_SKETCHED = 4;
const HAS_SYMBOLS = 8;

/**
 * Records the tokens of documents in order. All their fields lie end to end as spans of one row of spots, so one number
 * tells document, field and position. Within a document, fields must come in the order of their numbers.
 */
export class Inverter {
  private readonly spanStarts = new IntList();
  private readonly fieldLengths = new Int32Array(FIELD_COUNT);
  private docCount = 0;
  private field = 0;
  private spanFlags = 0;
  private spanStart = 0;
  private spot = 0;

  /** It has the workbench to itself until its terms are written. */
  constructor(private readonly bench: Workbench) {
    bench.kernel.functions.clearTokens();
  }

  get tokenCount(): number {
    const { kernel } = this.bench;
    return kernel.byteLength(kernel.functions.tokens.value) / TOKEN_BYTES;
  }

  /** Of the next token in the current field. */
  get position(): number {
    return this.spot - this.spanStart;
  }

  /** Some of the current document's text was left out. */
  get isCutShort(): boolean {
    return this.bench.kernel.functions.isCutShort() !== 0;
  }

  startDocument(latinLanguage: string): void {
    this.bench.setLanguage(latinLanguage);
    this.bench.kernel.functions.startDocument(MAX_DISTINCT_WORDS);
    this.fieldLengths.fill(0);
  }

  /** The page that `addStretch` reads. */
  turnTo(pageText: string): void {
    this.bench.loadPage(pageText);
  }

  startField(field: number): void {
    this.startSpan(field);
    this.field = field;
    this.spanFlags = field === Field.url ? 0 : HAS_SYMBOLS;
  }

  /** Boilerplate has terms of its own, and adds to no field's length. */
  startBoilerplate(): void {
    this.startSpan(FIELD_COUNT);
    this.spanFlags = IS_BOILERPLATE | HAS_SYMBOLS;
  }

  /** Goes on in the current block of text. A name also gets a term as a whole, which a query of just its words finds. */
  addText(text: string, isName = false): void {
    const start = this.bench.loadText(text);
    this.addTokens(start, start + text.length * 2, isName, false);
  }

  /** The same for a stretch of the page's code units, which must end where a token may. */
  addStretch(start: number, end: number, isName: boolean, isSketched: boolean): void {
    const { pageStart } = this.bench;
    this.addTokens(pageStart + start * 2, pageStart + end * 2, isName, isSketched);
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
    const start = this.bench.loadText(term);
    this.bench.kernel.functions.addLiteral(start, start + term.length * 2, this.spanStart);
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
    const { kernel } = this.bench;
    const [tokens, starts] = [kernel.numbersOf(kernel.functions.tokens.value), this.spanStarts.values];
    for (let at = 0, span = 0; at < tokens.length; at += 2) {
      while (tokens[at + 1] >= starts[span + 1]) span++;
      visit(span, tokens[at + 1], tokens[at] & ~IS_BOILERPLATE);
    }
  }

  writeTerms(file: IndexFileWriter): void {
    const { kernel } = this.bench;
    kernel.fill(kernel.functions.spanStarts.value, this.spanStarts.values.subarray(0, this.spanStarts.length));
    kernel.functions.sortOccurrences(BODY);
    const writer = new TermWriter(kernel, file, this.docCount);
    while (writer.writeSome());
    writer.finish();
  }

  private startSpan(span: number): void {
    while (this.spanStarts.length <= this.docCount * SPANS_PER_DOC + span) this.spanStarts.push(this.spot);
    this.spanStart = this.spot;
  }

  private addTokens(start: number, end: number, isName: boolean, isSketched: boolean): void {
    const { spot, spanFlags } = this;
    const flags = spanFlags | (isName ? IS_NAME : 0) | (isSketched ? IS_SKETCHED : 0);
    this.spot = this.bench.record(start, end, isName, spot, this.spanStart + POSITION_MASK, flags);
    if (!(spanFlags & IS_BOILERPLATE)) this.fieldLengths[this.field] += this.spot - spot;
  }
}
