/** A new text field: the keywords that a page declares can be searched for. */
export const topicsField = {
  kind: 'text',
  name: 'topics',
  weight: 1,
  b: 0.5,
  maxCount: 1,
  texts: ({ document }) => document.keywords.keywords ?? [],
};
