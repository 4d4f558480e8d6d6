import type { KeywordField } from '../Field.js';

export const typeField: KeywordField = {
  kind: 'keyword',
  name: 'type',
  operator: 'filetype',
  values: ({ document }) => [document.type],
};
