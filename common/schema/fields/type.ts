import type { KeywordField } from '../Field.js';

const USUAL_ENDINGS: Partial<Record<string, string[]>> = { text: ['txt'], markdown: ['md'], html: ['htm'] };

export const typeField: KeywordField = {
  kind: 'keyword',
  name: 'type',
  operator: 'filetype',
  values: ({ document }) => [document.type],
  matchedBy: (type) => [type, ...(USUAL_ENDINGS[type] ?? [])],
};
