/** The schema's flags, keywords and numbers in OpenSearch: their mapping, and a page's values for it. */
import { countedValue, type FieldValues, filterTerms, FLAGS, type PageFlags, SCHEMA } from '../../common/index.js';

/** These keep their names, so that a page from format 1 is found until it has been written again. */
const VERSION_1_FILTERS = new Map([
  ['host', 'domains'],
  ['language', 'languages'],
]);

/** What a filter on a keyword field searches. The field of the plain name holds the values as they are counted. */
export const filterField = (name: string): string => VERSION_1_FILTERS.get(name) ?? `${name}_filter`;

const mapEach = (names: readonly string[], mapping: object): Record<string, object> =>
  Object.fromEntries(names.map((name) => [name, mapping]));

/** Adds them to the index's own fields. */
export function withSchemaMappings(own: Record<string, object>): Record<string, object> {
  const [keywords, numbers] = [SCHEMA.keywords, SCHEMA.numbers].map((fields) => fields.map(({ name }) => name));
  const taken = [...keywords, ...numbers].find((name) => name in own || FLAGS.some((flag) => flag === name));
  if (taken) throw new Error(`No field of the schema may be called ${taken}, since the index has one of its own.`);
  return {
    ...own,
    ...mapEach(FLAGS, { type: 'boolean' }),
    ...mapEach(keywords, { type: 'keyword' }),
    // Dates too, so that both indexes compare the same numbers.
    ...mapEach(numbers, { type: 'double' }),
    ...mapEach(keywords.map(filterField), { type: 'keyword', doc_values: false }),
  };
}

export function schemaValues(flags: PageFlags, { keywords, numbers }: FieldValues): Record<string, unknown> {
  const counted: Record<string, string[]> = {};
  const filters: Record<string, string[]> = {};
  for (const field of SCHEMA.keywords) {
    const values = keywords[field.name] ?? [];
    counted[field.name] = values.length > 0 ? values.map((value) => countedValue(field, value)) : [''];
    filters[filterField(field.name)] = values.flatMap((value) => filterTerms(field, value));
  }
  return { ...flags, ...counted, ...numbers, ...filters };
}
