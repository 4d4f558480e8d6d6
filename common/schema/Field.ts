import type { DocumentMetadata } from '../document/Document.js';
import type { PageHeader } from '../document/Page.js';

/**
 * What a page is, if it is no answer itself: a tag page or archive, a plain list of links such as a table of contents,
 * an old revision or print view, or an error page that was served as any other.
 */
export type PageRole = 'listing' | 'contents' | 'rendering' | 'missing';

/** What the value of a field is taken from. */
export interface FieldSource {
  header: PageHeader;
  /** Its language is a guess if it declares none. */
  document: DocumentMetadata;
  role?: PageRole;
  /** The title that its heading has taken the place of. */
  sharedTitle?: string;
}

/** Is searched by its words, and scored with BM25F. */
export interface TextField<Name extends string = string> {
  kind: 'text';
  name: Name;
  /** What one occurrence is worth in a field of average length. */
  weight: number;
  /** BM25's b: 0 ignores the field's length, and 1 divides by it. */
  b: number;
  /** Occurrences past this many add nothing, so that repeating a word in one field cannot stand in for the others. */
  maxCount: number;
  /** No phrase runs from one into the next. Without it, the indexer fills the field from the title or the blocks. */
  texts?: (source: FieldSource) => readonly string[];
}

/** Has whole values, any number for a page, to filter and count by. */
export interface KeywordField {
  kind: 'keyword';
  name: string;
  /** With `author`, the query `author:ada` filters by this field. */
  operator?: string;
  values: (source: FieldSource) => readonly string[] | undefined;
  /** The filters, in lower case, that let a value pass. By default, just the value. */
  matchedBy?: (value: string) => string[];
  /** What a value is counted under. By default, itself. */
  countedAs?: (value: string) => string;
}

/** Has at most one value for a page, for ranges and sorting. A date is in milliseconds since 1970. */
export interface NumberField {
  kind: 'number' | 'date';
  name: string;
  value: (source: FieldSource) => number | undefined;
}

export type FieldDeclaration = TextField | KeywordField | NumberField;

/** The keyword and number fields of one page, by name. Those without a value are left out. */
export interface FieldValues {
  keywords: Partial<Record<string, string[]>>;
  numbers: Partial<Record<string, number>>;
}
