import { filterTerm, filterTerms, type KeywordField, SCHEMA } from '../../common/index.js';
import type { Segment } from '../../indexer/index.js';

/** The segment's ordinals of the values of a keyword field that pass a filter. */
export function ordinalsPassing(segment: Segment, field: string, filter: string): number[] {
  const byFilter = segment.file.once(`filters.${field}`, () => {
    const declared = SCHEMA.keyword(field) as KeywordField;
    const found = new Map<string, number[]>();
    segment.keywords(field).names.forEach((value, ordinal) => {
      for (const term of new Set(value === '' ? [] : filterTerms(declared, value)))
        if (!found.get(term)?.push(ordinal)) found.set(term, [ordinal]);
    });
    return found;
  });
  return byFilter.get(filterTerm(filter)) ?? [];
}
