import type { KeywordField } from '../Field.js';

/** An ordinary page has none. */
export const roleField: KeywordField = { kind: 'keyword', name: 'role', values: ({ role }) => role && [role] };
