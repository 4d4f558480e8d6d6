/** A new keyword field: `author:ada` finds the pages that name Ada as an author. */
export const authorField = {
  kind: 'keyword',
  name: 'author',
  operator: 'author',
  values: ({ document }) => document.keywords.author,
};
