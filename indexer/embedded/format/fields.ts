import { SCHEMA, type TextFieldName } from '../../../common/index.js';

export type FieldName = TextFieldName;
/** The schema's text fields, in the order of their numbers. */
export const FIELDS = SCHEMA.text.map(({ name }) => name as FieldName);

export const FIELD_COUNT = FIELDS.length;
export const Field = Object.fromEntries(FIELDS.map((name, number) => [name, number])) as Record<FieldName, number>;
export const BODY = Field.body;

/** Where a term is looked for: in a page's content, in the text of links to it, or in its boilerplate. */
export type Zone = 'text' | 'links' | 'boilerplate';

/** A place is a field's number and a position in that field, in one integer. */
export const POSITION_BITS = 27;
export const POSITION_MASK = (1 << POSITION_BITS) - 1;

/** Positions jump by this much between blocks of text, so that no phrase runs from one into the next. */
export const BLOCK_GAP = 8;

/** Before each term of text that is guessed to be boilerplate, which keeps it out of ordinary searches. */
export const BOILERPLATE_MARK = '~';

/** A longer heading is a sentence, and nobody types it whole. */
export const MAX_NAME_WORDS = 6;

/**
 * The term of a title, heading, defined term or link text as a whole, from the forms of its words. Numbering at its
 * start is left out. Undefined if it is no name.
 */
export function nameTerm(forms: readonly string[]): string | undefined {
  const first = forms.findIndex((form) => !/^[\d.]+$/.test(form));
  return first < 0 || forms.length - first > MAX_NAME_WORDS ? undefined : `#${forms.slice(first).join(' ')}`;
}

/** The term of the pages at or under a path, which has no slash at its end. */
export function siteTerm(host: string, path: string): string {
  return `@${host}${path.toLowerCase()}`;
}

const EXACT_LENGTHS = 32;
const LENGTH_STEP = 1.06;

/** A field's length in tokens, by the byte that stores it: exact when short, and otherwise within 3%. */
export const LENGTH_OF_CODE = Float64Array.from({ length: 256 }, (_, code) =>
  code <= EXACT_LENGTHS ? code : Math.round(EXACT_LENGTHS * LENGTH_STEP ** (code - EXACT_LENGTHS)),
);

export function lengthCode(length: number): number {
  if (length <= EXACT_LENGTHS) return length;
  return Math.min(255, EXACT_LENGTHS + Math.round(Math.log(length / EXACT_LENGTHS) / Math.log(LENGTH_STEP)));
}
