import * as v from 'valibot';
import { textList } from './definition.js';

/** What `--types` turns on. HTML is always on, since its links lead to the rest. */
export const TYPE_GROUPS = ['html', 'pdf', 'office', 'text'] as const;
export type TypeGroup = (typeof TYPE_GROUPS)[number];

export const HTML_ONLY: readonly TypeGroup[] = ['html'];

/** The named groups and HTML, each once and always in the same order. */
export const typeGroupsOf = (names: readonly string[]): TypeGroup[] =>
  TYPE_GROUPS.filter((group) => group === 'html' || names.includes(group) || names.includes('all'));

export const typeList: v.GenericSchema<unknown, TypeGroup[]> = v.pipe(
  textList,
  v.transform((texts) => texts.flatMap((text) => text.toLowerCase().match(/[^\s,]+/g) ?? [])),
  v.check(
    (names) => names.every((name) => [...TYPE_GROUPS, 'all'].includes(name)),
    'must be a list of html, pdf, office (docx, xlsx, pptx, OpenDocument, EPUB) and text (also Markdown), or all',
  ),
  v.transform((names) => typeGroupsOf(names)),
);
