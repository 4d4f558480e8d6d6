/** The filters that go by the owner's rules and fields, and by what Dowser takes a page for. */
import { customValue, saysNotFound, tidy } from '../../common/index.js';
import { type SearchContext, selection } from '../context/SearchContext.js';
import type { Scope } from '../pipeline/api.js';
import { anyOf } from '../query/itemMatches.js';
import type { RuleFilters } from '../query/RuleFilters.js';
import type { OwnOperators } from '../query/parseQuery.js';
import { keyOfUrl } from '../query/Pins.js';
import { RequestError } from '../retrieval/errors.js';
import type { Match } from '../retrieval/SearchIndex.js';

const MOST_FIELDS = 20;

export function ownerFilters({ label, fields = {} }: Scope, rules: RuleFilters): Match[] {
  const entries = Object.entries(fields as Record<string, unknown>);
  if (entries.length > MOST_FIELDS || entries.some(([, value]) => typeof value !== 'string'))
    throw new RequestError('fields', `fields must give one text for each of up to ${MOST_FIELDS} fields.`);
  const filters = (entries as [string, string][])
    .filter(([, value]) => tidy(value) !== '')
    .map(([name, value]) => fieldFilter(name.trim(), value));
  return label?.trim() ? [...filters, labelFilter(label.trim(), rules)] : filters;
}

/** `label:` is an operator once a rule has labels, and so is the name of each field. */
export function ownerOperators(fieldNames: readonly string[], rules: RuleFilters): OwnOperators {
  const operators = new Map(fieldNames.map((name) => [name, (value: string) => fieldFilter(name, value)]));
  return rules.labels.size > 0 ? operators.set('label', (label) => labelFilter(label, rules)) : operators;
}

function fieldFilter(name: string, value: string): Match {
  return { kind: 'keyword', name: 'custom', filter: customValue(name, tidy(value)) };
}

function labelFilter(label: string, { labels }: RuleFilters): Match {
  const named = [...labels].filter(([name]) => name.toLowerCase() === label.toLowerCase());
  return { kind: 'any', of: named.map(([, pages]) => pages) };
}

/** Leaves out the pages that only say "not found", unless the query is about that. */
export function withoutMissingPages(query: string, { exempt }: RuleFilters): Match[] {
  if (saysNotFound(query)) return [];
  const others: Match = { kind: 'not', of: { kind: 'keyword', name: 'role', filter: 'missing' } };
  return [exempt ? anyOf([others, exempt]) : others];
}

/** The page at this very address, and all that are collapsed with it. */
export async function copiesFilter(url: string, context: SearchContext): Promise<Match> {
  const key = keyOfUrl(url);
  if (key === undefined) throw new RequestError('copiesOf', 'copiesOf must be the whole URL of a result.');
  const query = selection({ kind: 'page', key });
  const { candidates } = await context.retrieve(query, 1, 0);
  const found = (await context.fetch(candidates, query, {})).at(0);
  // Whether an alias is private is not recorded.
  if (!found || keyOfUrl(found.page.url) !== key) return anyOf([]);
  const [{ duplicateGroup }] = candidates;
  return duplicateGroup === 0 ? query.match : { kind: 'groups', groups: [duplicateGroup] };
}
