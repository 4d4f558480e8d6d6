import type { KeywordField } from '../Field.js';

export const typeField: KeywordField = { kind: 'keyword', name: 'type', values: ({ document }) => [document.type] };
