import type { KeywordField } from '../Field.js';

/** The filters that let a tag pass: itself, and each that is more general. */
export const broaderTags = (tag: string): string[] =>
  tag.split('-').map((_, last, subtags) => subtags.slice(0, last + 1).join('-'));

/** The filter that only this very tag passes. */
export const onlyTag = (tag: string): string => `${tag}$`;

/** `pt-br` is found by `pt` too, and is counted under it. */
export const languageField: KeywordField = {
  kind: 'keyword',
  name: 'language',
  values: ({ document }) => [document.language],
  matchedBy: (tag) => [...broaderTags(tag), onlyTag(tag)],
  countedAs: (tag) => tag.split('-', 1)[0],
};
