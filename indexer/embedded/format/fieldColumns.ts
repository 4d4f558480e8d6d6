/*
 * The sections of a segment that hold the schema's keyword and number fields.
 *
 *   keyword.NAME.names      its distinct values, as JSON. A document without a value has the empty string
 *   keyword.NAME.ordinals   the place in those of each value, document by document
 *   keyword.NAME.starts     where each document's ordinals start; left out if none has several
 *   number.NAME             a double for each document, NaN for none; left out if none has one
 */
import { type FieldValues, SCHEMA } from '../../../common/index.js';
import type { IndexFile, NumberColumn } from './IndexFile.js';
import type { IndexFileWriter } from './IndexFileWriter.js';

const NO_VALUE = [''];
const VERSION_1_SECTIONS = new Map([
  ['host', ['hostNames', 'hosts']],
  ['language', ['languageNames', 'languages']],
]);

/** The values of one keyword field in one segment. */
export class KeywordColumn {
  /** By ordinal. The empty string stands for no value. */
  readonly names: string[];
  /** Without `starts`, one for each document. */
  readonly ordinals: NumberColumn;
  /** A document's ordinals run from its start to that of the next. */
  readonly starts?: Uint32Array;

  constructor(file: IndexFile, field: string, docs: number) {
    const section = `keyword.${field}`;
    const [names, ordinals] = file.hasSection(`${section}.names`)
      ? [`${section}.names`, `${section}.ordinals`]
      : (VERSION_1_SECTIONS.get(field) ?? []);
    if (file.hasSection(`${section}.starts`)) this.starts = file.readColumn(`${section}.starts`, Uint32Array);
    // A segment from before the field was declared is searched until the index is rebuilt.
    this.names = names ? file.json(names) : NO_VALUE;
    this.ordinals =
      ordinals && this.names.length > 1 ? file.readNumbers(ordinals, this.start(docs)) : zeros(this.start(docs));
  }

  /** The ordinals of `doc` lie from `start(doc)` up to `start(doc + 1)`. */
  start(doc: number): number {
    return this.starts ? this.starts[doc] : doc;
  }

  /** No document has a value. */
  get isEmpty(): boolean {
    return this.names.every((name) => name === '');
  }

  /** The empty string if it has none. */
  firstOf(doc: number): string {
    return this.names[this.ordinals[this.start(doc)]];
  }

  /** Undefined if it has none. */
  valuesOf(doc: number): string[] | undefined {
    const first = this.firstOf(doc);
    if (!this.starts) return first === '' ? undefined : [first];
    const own = this.ordinals.subarray(this.starts[doc], this.starts[doc + 1]);
    const values = Array.from(own, (ordinal) => this.names[ordinal]).filter((name) => name !== '');
    return values.length > 0 ? values : undefined;
  }
}

export const numberSection = (field: string): string => `number.${field}`;

export function readNumberColumn(file: IndexFile, field: string, docs: number): Float64Array {
  const section = numberSection(field);
  return file.hasSection(section) ? file.readColumn(section, Float64Array) : noNumbers(docs);
}

/* Most fields have one value or none in most segments. All those columns share their memory, and are never written to. */
let sharedZeros = new Uint8Array(0);
let sharedNaNs = new Float64Array(0);

export function zeros(length: number): Uint8Array {
  if (length > sharedZeros.length) sharedZeros = new Uint8Array(length);
  return sharedZeros.subarray(0, length);
}

function noNumbers(length: number): Float64Array {
  if (length > sharedNaNs.length) sharedNaNs = new Float64Array(length).fill(NaN);
  return sharedNaNs.subarray(0, length);
}

export class FieldColumnWriter {
  private readonly keywords = SCHEMA.keywords.map(({ name }) => new KeywordColumnWriter(name));
  private readonly numbers = SCHEMA.numbers.map(({ name }) => ({ name, values: [] as number[] }));

  add({ keywords, numbers }: FieldValues): void {
    for (const column of this.keywords) column.add(keywords[column.field] ?? NO_VALUE);
    for (const { name, values } of this.numbers) values.push(numbers[name] ?? NaN);
  }

  writeTo(file: IndexFileWriter): void {
    for (const column of this.keywords) column.writeTo(file);
    for (const { name, values } of this.numbers)
      if (!values.every(Number.isNaN)) file.section(numberSection(name), Float64Array.from(values));
  }
}

class KeywordColumnWriter {
  private readonly ordinalOf = new Map<string, number>();
  private readonly ordinals: number[] = [];
  private readonly starts = [0];

  constructor(readonly field: string) {}

  add(values: readonly string[]): void {
    const { ordinalOf, ordinals } = this;
    for (const value of values) ordinals.push(ordinalOf.get(value) ?? ordinalOf.set(value, ordinalOf.size).size - 1);
    this.starts.push(ordinals.length);
  }

  writeTo(file: IndexFileWriter): void {
    const { ordinalOf, ordinals, starts } = this;
    const section = `keyword.${this.field}`;
    file.jsonSection(`${section}.names`, [...ordinalOf.keys()]);
    file.numberSection(`${section}.ordinals`, ordinals, ordinalOf.size);
    if (ordinals.length >= starts.length) file.section(`${section}.starts`, Uint32Array.from(starts));
  }
}
