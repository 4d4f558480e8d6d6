/** The owner's labels, fields and names of sites, on results and in counts. */
import { readCustomValue } from '../../common/index.js';
import type { IndexedPage, IndexQuery } from '../retrieval/SearchIndex.js';
import type { FacetCount, Facets, SearchResult } from './api.js';
import { narrowed } from './boost.js';
import { largestFirst } from './facets.js';
import type { Search } from './Search.js';

export function ownerValues(
  { url, host, fields }: IndexedPage,
  { rules, siteNames }: Search,
): Pick<SearchResult, 'siteName' | 'labels' | 'fieldValues'> {
  const labels = rules.labelsOf(url);
  const { custom } = fields.keywords;
  return {
    siteName: siteNames.get(host),
    labels: labels.length > 0 ? labels : undefined,
    fieldValues: custom && byField(custom.map(readCustomValue)),
  };
}

/** `custom` has the counts of the schema's field of that name. */
export async function withOwnerFacets(
  facets: Facets,
  custom: ReadonlyMap<string, number>,
  query: IndexQuery,
  { context, rules, siteNames }: Search,
): Promise<Facets> {
  const labels = new Map<string, number>();
  for (const [label, pages] of rules.labels) {
    const count = await context.countQuery(narrowed(query, pages), Infinity);
    if (count > 0) labels.set(label, count);
  }
  const values = largestFirst(custom).map(({ value: stored, count }): [string, FacetCount] => {
    const [name, value] = readCustomValue(stored);
    return [name, { value, count }];
  });
  return {
    ...facets,
    hosts: facets.hosts.map((host) =>
      siteNames.has(host.value) ? { ...host, name: siteNames.get(host.value) } : host,
    ),
    ...(labels.size > 0 && { labels: largestFirst(labels) }),
    ...(values.length > 0 && { fields: byField(values) }),
  };
}

function byField<Value>(values: [name: string, value: Value][]): Record<string, Value[]> {
  const lists = new Map<string, Value[]>();
  for (const [name, value] of values) if (!lists.get(name)?.push(value)) lists.set(name, [value]);
  return Object.fromEntries(lists);
}
