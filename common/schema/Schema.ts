import { clip } from '../document/whitespace.js';
import type { FieldDeclaration, FieldSource, FieldValues, KeywordField, NumberField, TextField } from './Field.js';

/** A field's number and a position in it share 31 bits, of which the position needs 27. */
export const MAX_TEXT_FIELDS = 16;
/** Values come from pages, and so can be of any length and number. */
const MAX_KEYWORD_LENGTH = 300;
const MAX_KEYWORDS = 100;

/** The fields of a page, from which the segments and the OpenSearch mapping are both made. */
export class Schema {
  /** In the order of their numbers. The body is last. */
  readonly text: TextField[];
  readonly keywords: KeywordField[];
  readonly numbers: NumberField[];
  /** An index that was built with another one is rebuilt. */
  readonly fingerprint: string;

  constructor(fields: readonly FieldDeclaration[]) {
    const isBody = ({ name }: TextField): number => Number(name === 'body');
    this.text = fields.filter((field) => field.kind === 'text').sort((a, b) => isBody(a) - isBody(b));
    this.keywords = fields.filter((field) => field.kind === 'keyword');
    this.numbers = fields.filter((field): field is NumberField => field.kind === 'number' || field.kind === 'date');
    this.fingerprint = fields.map(({ name, kind }) => `${name}:${kind}`).join();
    const twice = fields.find(({ name }, at) => fields.findIndex((other) => other.name === name) < at);
    if (twice) throw new Error(`The schema has two fields called ${twice.name}.`);
    if (this.text.length > MAX_TEXT_FIELDS) throw new Error(`A schema has at most ${MAX_TEXT_FIELDS} text fields.`);
  }

  keyword(name: string): KeywordField | undefined {
    return this.keywords.find((field) => field.name === name);
  }

  valuesOf(source: FieldSource): FieldValues {
    const values: FieldValues = { keywords: {}, numbers: {} };
    for (const field of this.keywords) {
      const distinct = [...new Set(field.values(source)?.map(keywordTerm))].filter((value) => value !== '');
      if (distinct.length > 0) values.keywords[field.name] = distinct.slice(0, MAX_KEYWORDS);
    }
    for (const field of this.numbers) {
      const value = field.value(source);
      if (Number.isFinite(value)) values.numbers[field.name] = value;
    }
    return values;
  }
}

/** A keyword as an index holds it. */
export const keywordTerm = (value: string): string => clip(value.toWellFormed(), MAX_KEYWORD_LENGTH);

/** A filter as it is compared with `filterTerms`. */
export const filterTerm = (filter: string): string => keywordTerm(filter.toLowerCase());

/** The filters that let this value of the field pass. */
export const filterTerms = (field: KeywordField, value: string): string[] =>
  (field.matchedBy?.(value) ?? [value]).map(filterTerm);

export const countedValue = (field: KeywordField, value: string): string => field.countedAs?.(value) ?? value;
