import type { KeywordField } from '../Field.js';

/** `pt-br` is found by `pt` too, and is counted under it. */
export const languageField: KeywordField = {
  kind: 'keyword',
  name: 'language',
  values: ({ document }) => [document.language],
  matchedBy: (tag) => tag.split('-').map((_, last, subtags) => subtags.slice(0, last + 1).join('-')),
  countedAs: (tag) => tag.split('-', 1)[0],
};
