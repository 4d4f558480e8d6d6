import type { FieldValues, PageFlags } from '../common/index.js';

/** What an index tells of a page. */
export interface IndexedPage extends PageFlags {
  url: string;
  title: string;
  description: string;
  host: string;
  /** As declared or guessed; empty when unknown. */
  language: string;
  /** Of its record in the page store, which holds its bytes. */
  sequence: number;
  /** Milliseconds since 1970. */
  fetchedAt: number;
  /** Every keyword and number field of the schema that it has a value in. */
  fields: FieldValues;
}

export function indexedPage(
  { url, title, description, sequence, fetchedAt }: Omit<IndexedPage, keyof PageFlags | 'host' | 'language' | 'fields'>,
  flags: PageFlags,
  fields: FieldValues,
): IndexedPage {
  const host = fields.keywords.host?.[0] ?? '';
  const language = fields.keywords.language?.[0] ?? '';
  return Object.assign({ url, title, description, host, language, sequence, fetchedAt, fields }, flags);
}
