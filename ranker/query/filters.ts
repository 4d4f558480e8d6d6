import { unescape } from 'node:querystring';
import { broaderTags, onlyTag, parseWebUrl, SCHEMA } from '../../common/index.js';
import type { Match } from '../retrieval/SearchIndex.js';
import { dateMatch } from './dateFilters.js';

/** Reads `example.org`, `.org`, `example.org:8080/docs/` or a whole URL. Undefined for anything else. */
export function siteMatch(text: string): Match | undefined {
  const trimmed = text.trim();
  const url = parseWebUrl(/^https?:\/\//i.test(trimmed) ? trimmed : `http://${trimmed.replace(/^\*?\./, '')}`);
  if (!url) return undefined;
  const names = unescape(url.pathname).replace(/\*$/, '').split('/').filter(Boolean);
  return { kind: 'site', host: url.host, path: names.map((name) => `/${name}`).join('') };
}

/** Reads a language tag such as `de` or `pt_BR`, which also lets pass a page that names no region. Undefined for anything else. */
export function languageMatch(text: string): Match | undefined {
  const tag = text.trim().toLowerCase().replaceAll('_', '-');
  if (!/^[a-z]{2,3}(?:-[a-z0-9]{2,8}){0,3}$/.test(tag)) return undefined;
  const filters = [tag, ...broaderTags(tag).slice(0, -1).map(onlyTag)];
  const of = filters.map((filter): Match => ({ kind: 'keyword', name: 'language', filter }));
  return of.length === 1 ? of[0] : { kind: 'any', of };
}

/** The operators that filter: `site`, `lang`, `after`, `before` and those that the schema's keyword fields declare. */
export function filterOperators(): string[] {
  return ['site', 'lang', 'after', 'before', ...SCHEMA.keywords.flatMap(({ operator }) => operator ?? [])];
}

/** Undefined if the text is no value for this operator. */
export function filterMatch(operator: string, text: string): Match | undefined {
  if (operator === 'site') return siteMatch(text);
  if (operator === 'lang') return languageMatch(text);
  if (operator === 'after' || operator === 'before') return dateMatch(operator, text);
  const field = SCHEMA.keywords.find((each) => each.operator === operator);
  return field && text.trim() !== '' ? { kind: 'keyword', name: field.name, filter: text.trim() } : undefined;
}
