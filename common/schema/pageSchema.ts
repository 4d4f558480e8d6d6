import { customField } from './fields/custom.js';
import { dateField, modifiedField, monthField } from './fields/date.js';
import { editionFields } from './fields/editions.js';
import { hostField } from './fields/host.js';
import { languageField } from './fields/language.js';
import { roleField, sharedTitleField } from './fields/role.js';
import { textFields } from './fields/text.js';
import { typeField } from './fields/type.js';
import { Schema } from './Schema.js';

/** A new field is a file in `fields/` and an entry here. The next index run then rebuilds the index with it. */
export const SCHEMA = new Schema([
  ...textFields,
  hostField,
  languageField,
  typeField,
  dateField,
  modifiedField,
  monthField,
  roleField,
  sharedTitleField,
  customField,
  ...editionFields,
]);
