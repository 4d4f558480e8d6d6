import { EXACT_MARK } from '../../common/index.js';
import type { Inverter } from '../embedded/building/Inverter.js';
import { BODY, FIELD_COUNT, type Zone } from '../embedded/format/fields.js';
import { ByteWriter } from '../support/bytes.js';
import { type Span, SPANS, TERMS_FIELD, type ZoneModels, ZONE_MARKS } from './documents.js';
import { frequencyCode } from './frequencyCodes.js';
import { SparseSums } from './SparseSums.js';
import { type WordSource, WordSpellings } from './WordSpellings.js';

/** In characters. Together they keep any document well below the 100 MB that OpenSearch takes in one request. */
const MAX_PLACED_LENGTH = 12_000_000;
const MAX_TERMS_LENGTH = 3_000_000;
/** Lucene refuses a document whose frequency codes add up to 2^31. The rest is left for the link text. */
const MAX_CODE_SUM = 2_000_000_000;
const [SPACE, BAR, QUOTE, COMMA, ZERO, EXACT] = Buffer.from(` |",0${EXACT_MARK}`);

/** Turns the tokens of pages into the fields of their documents that queries read, as bytes of JSON. */
export class ZoneWriter {
  /** Some of the current document was left out. */
  isCutShort = false;
  private readonly spellings: WordSpellings;
  private readonly wordCounts = new SparseSums();
  private readonly termCounts = new SparseSums();
  private readonly frequencies = new SparseSums();
  private readonly placed = new ByteWriter();
  private readonly terms = new ByteWriter();
  private readonly forms = new ByteWriter();
  private units: Partial<Record<Span, number>> = {};
  private placedLength = 0;
  private termsLength = 0;
  private codeSum = 0;

  constructor(words: WordSource) {
    this.spellings = new WordSpellings(words);
  }

  startDocument(): void {
    this.placed.length = this.terms.length = this.forms.length = 0;
    this.placedLength = this.termsLength = this.codeSum = 0;
    this.units = {};
    this.isCutShort = false;
  }

  /** The inverter holds one document: the content and boilerplate, or the link text as its body. */
  add(inverter: Inverter, lengthCodes: Uint8Array, models: ZoneModels, isLinkText: boolean): void {
    this.isCutShort ||= inverter.isCutShort;
    const { placed, spellings, wordCounts } = this;
    const zoneOf = (span: number): Zone => (isLinkText ? 'links' : span === FIELD_COUNT ? 'boilerplate' : 'text');
    const nameOf = (span: number): Span => (isLinkText ? 'links' : SPANS[span]);
    let current = -1;
    let lastSpot = -1;
    const turnTo = (next: number): void => {
      if (current >= 0) {
        const [zone, field] = [zoneOf(current), Math.min(current, BODY)];
        writeAscii(placed, lastSpot < 0 ? ']' : '"]');
        this.endSpan(nameOf(current), (count) => models[zone].fieldFrequency(field, count, lengthCodes[field]));
        if (next < 0 || zoneOf(next) !== zone) this.endZone(zone);
      }
      if (next >= 0) writeAscii(placed, `${placed.length > 0 ? ',' : ''}"${nameOf(next)}":[`);
      [current, lastSpot] = [next, -1];
    };
    inverter.forEachToken((span, spot, token) => {
      if (span !== current) turnTo(span);
      const word = spellings.numberOf(token);
      wordCounts.add(word, 1);
      const length = spellings.placed.lengthOf(word);
      if (length === 0) return;
      if ((this.placedLength += length + 1) > MAX_PLACED_LENGTH && span >= BODY && !isLinkText)
        return void (this.isCutShort = true);
      // Each block of text is a string of its own.
      if (lastSpot < 0) placed.byte(QUOTE);
      else if (spot - lastSpot > 1) writeAscii(placed, '","');
      else placed.byte(spot === lastSpot ? BAR : SPACE);
      spellings.placed.write(word, placed);
      lastSpot = spot;
    });
    turnTo(-1);
  }

  /** The document's fields as members of an object of JSON, with a comma after each. */
  endDocument(): Buffer {
    const written = ({ buffer, length }: ByteWriter): Uint8Array => buffer.subarray(0, length);
    return Buffer.concat([
      Buffer.from('"placed":{'),
      written(this.placed),
      Buffer.from(`},"${TERMS_FIELD}":"`),
      written(this.terms),
      Buffer.from('","forms":['),
      written(this.forms),
      Buffer.from(`],"units":${JSON.stringify(this.units)},`),
    ]);
  }

  private endSpan(name: Span, frequencyOf: (count: number) => number): void {
    const { termCounts, frequencies } = this;
    const [starts, terms] = [this.spellings.wordStarts.values, this.spellings.wordTerms.values];
    this.units[name] = frequencyOf(1);
    this.wordCounts.drain((word, count) => {
      for (let at = starts[word]; at < starts[word + 1]; at++) termCounts.add(terms[at], count);
    });
    termCounts.drain((term, count) => frequencies.add(term, frequencyOf(count)));
  }

  private endZone(zone: Zone): void {
    const { terms, forms } = this;
    const { escaped } = this.spellings;
    const mark = ZONE_MARKS[zone];
    this.frequencies.drain((term, frequency) => {
      const code = frequencyCode(frequency);
      this.termsLength += escaped.lengthOf(term);
      this.codeSum += code;
      if (zone !== 'links' && (this.termsLength > MAX_TERMS_LENGTH || this.codeSum > MAX_CODE_SUM))
        return void (this.isCutShort = true);
      writeAscii(terms, mark);
      escaped.write(term, terms);
      terms.byte(BAR);
      writeDigits(terms, code);
      terms.byte(SPACE);
      if (zone !== 'text' || escaped.markOf(term) !== EXACT) return;
      if (forms.length > 0) forms.byte(COMMA);
      forms.byte(QUOTE);
      escaped.write(term, forms);
      forms.byte(QUOTE);
    });
  }
}

function writeAscii(writer: ByteWriter, text: string): void {
  for (let at = 0; at < text.length; at++) writer.byte(text.charCodeAt(at));
}

function writeDigits(writer: ByteWriter, number: number): void {
  if (number >= 10) writeDigits(writer, (number / 10) | 0);
  writer.byte(ZERO + (number % 10));
}
