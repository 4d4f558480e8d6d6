import type { KeywordField } from '../Field.js';

/** All the fields that the owner declares share this one, so that the schema does not depend on the settings. */
export const customField: KeywordField = {
  kind: 'keyword',
  name: 'custom',
  values: ({ document }) => document.keywords.custom,
};

export const customValue = (name: string, value: string): string => `${name}=${value}`;

export function readCustomValue(stored: string): [name: string, value: string] {
  const divide = stored.indexOf('=');
  return [stored.slice(0, divide), stored.slice(divide + 1)];
}
