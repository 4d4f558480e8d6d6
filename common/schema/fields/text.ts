import { unescape } from 'node:querystring';
import { targetOf } from '../../platform/urls/normalise.js';
import type { FieldSource, TextField } from '../Field.js';

/** A longer list of keywords is stuffing. */
const MAX_TAGS = 10;

/** A post's tags say what it is about, though its text may never use them. */
const tagsOf = ({ keywords }: FieldSource['document']): string[] => keywords.keywords?.slice(0, MAX_TAGS) ?? [];

const PAGE_EXTENSION = /\.(?:[sx]?html?|php|aspx?|jsp)(?=$|[?/])/i;

/** The searchable text of a path and query. The extension says nothing about a page. */
export function urlWords(target: string): string {
  return unescape(target).replace(PAGE_EXTENSION, '');
}

function text<Name extends string>(name: Name, rest: Omit<TextField, 'kind' | 'name'>): TextField<Name> {
  return { kind: 'text', name, ...rest };
}

/** Definitions and emphasis repeat words of the body. docs/ranking.md says what each field adds. */
export const textFields = [
  text('title', { weight: 4, b: 0.6, maxCount: 2 }),
  text('description', {
    weight: 1,
    b: 0.5,
    maxCount: 2,
    texts: ({ document }) => [document.description, ...tagsOf(document)],
  }),
  text('url', { weight: 2, b: 0.5, maxCount: 1.5, texts: ({ header }) => [urlWords(targetOf(header.url))] }),
  text('headings', { weight: 2, b: 0.3, maxCount: 4 }),
  text('definitions', { weight: 6, b: 0.1, maxCount: 2 }),
  text('emphasis', { weight: 1, b: 0.2, maxCount: 3 }),
  text('body', { weight: 1, b: 0.45, maxCount: 8 }),
];

export type TextFieldName = (typeof textFields)[number]['name'];
