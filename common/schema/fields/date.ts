import type { NumberField } from '../Field.js';

export const dateField: NumberField = { kind: 'date', name: 'date', value: ({ document }) => document.date };
