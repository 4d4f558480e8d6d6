import type { KeywordField } from '../Field.js';

/** An ordinary page has none. */
export const roleField: KeywordField = { kind: 'keyword', name: 'role', values: ({ role }) => role && [role] };

/** Tells that a page goes by its heading. */
export const sharedTitleField: KeywordField = {
  kind: 'keyword',
  name: 'sharedTitle',
  values: ({ sharedTitle }) => (sharedTitle ? [sharedTitle] : undefined),
};
