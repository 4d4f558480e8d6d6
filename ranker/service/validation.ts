import { SCHEMA } from '../../common/index.js';
import { dateMatch } from '../query/dateFilters.js';
import { filterMatch, languageMatch, siteMatch } from '../query/filters.js';
import { keyOfUrl } from '../query/Pins.js';
import type { Match } from '../retrieval/SearchIndex.js';
import { RequestError } from '../retrieval/errors.js';
import { MAX_QUERY_LENGTH, type Scope } from '../pipeline/api.js';

const DATE_EXAMPLE = 'a year, month or day, such as 2025, 2025-06 or 2025-06-01';

export function checkQuery(query: string): void {
  if (typeof query !== 'string') throw new RequestError('query', 'The query must be text.');
  if (query.length <= MAX_QUERY_LENGTH) return;
  throw new RequestError(
    'query',
    `The query has ${query.length} characters. Shorten it to ${MAX_QUERY_LENGTH} or fewer.`,
  );
}

export function checkWholeNumber(parameter: string, value: number, most: number): void {
  if (Number.isInteger(value) && value >= 1 && value <= most) return;
  throw new RequestError(parameter, `${parameter} must be a whole number from 1 to ${most}.`);
}

export function checkSort(sort: unknown = 'relevance'): void {
  if (sort !== 'relevance' && sort !== 'date') throw new RequestError('sort', 'sort must be relevance or date.');
}

export function checkMode(mode: unknown = 'hybrid'): void {
  if (mode !== 'words' && mode !== 'hybrid') throw new RequestError('mode', 'mode must be words or hybrid.');
}

export function checkCountBy(fields: string[] = []): void {
  if (Array.isArray(fields) && fields.every((field) => SCHEMA.keyword(field))) return;
  throw new RequestError(
    'countBy',
    `countBy must be a list of: ${SCHEMA.keywords.map(({ name }) => name).join(', ')}.`,
  );
}

export function filtersOf({ site, language, type, url, after, before }: Scope): Match[] {
  const filters: Match[] = [];
  const add = (parameter: string, filter: Match | undefined, example: string): void => {
    if (!filter) throw new RequestError(parameter, `${parameter} must be ${example}.`);
    filters.push(filter);
  };
  if (site?.trim()) add('site', siteMatch(site), 'a host, such as example.org or example.org/docs');
  if (language?.trim()) add('language', languageMatch(language), 'a language tag, such as en or pt-br');
  if (type?.trim()) add('type', filterMatch('filetype', type), 'a type of document, such as pdf');
  const key = url && keyOfUrl(url);
  if (url) add('url', key ? { kind: 'page', key } : undefined, 'a whole URL');
  if (after?.trim()) add('after', dateMatch('after', after), DATE_EXAMPLE);
  if (before?.trim()) add('before', dateMatch('before', before), DATE_EXAMPLE);
  return filters;
}
