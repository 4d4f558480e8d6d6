import { SCHEMA } from '../../common/index.js';
import { languageMatch, siteMatch } from '../query/filters.js';
import type { Match } from '../retrieval/SearchIndex.js';
import { RequestError } from '../retrieval/errors.js';
import { MAX_QUERY_LENGTH, type Scope } from '../pipeline/api.js';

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

export function checkCountBy(fields: string[] = []): void {
  if (Array.isArray(fields) && fields.every((field) => SCHEMA.keyword(field))) return;
  throw new RequestError(
    'countBy',
    `countBy must be a list of: ${SCHEMA.keywords.map(({ name }) => name).join(', ')}.`,
  );
}

export function filtersOf({ site, language }: Scope): Match[] {
  const filters: Match[] = [];
  const add = (parameter: string, filter: Match | undefined, example: string): void => {
    if (!filter) throw new RequestError(parameter, `${parameter} must be ${example}.`);
    filters.push(filter);
  };
  if (site?.trim()) add('site', siteMatch(site), 'a host, such as example.org or example.org/docs');
  if (language?.trim()) add('language', languageMatch(language), 'a language tag, such as en or pt-br');
  return filters;
}
