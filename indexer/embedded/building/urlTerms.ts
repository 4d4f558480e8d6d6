import { unescape } from 'node:querystring';
import { hostOf, targetOf } from '../../../common/index.js';
import { siteTerm } from '../format/fields.js';

const MAX_PATH_DEPTH = 16;

/** The page's path and each folder above it. */
export function pathsOf(url: string): string[] {
  const names = unescape(targetOf(url).split('?', 1)[0]).split('/').filter(Boolean).slice(0, MAX_PATH_DEPTH);
  return names.map((_, depth) => `/${names.slice(0, depth + 1).join('/')}`);
}

export function siteTerms(url: string): string[] {
  return pathsOf(url).map((path) => siteTerm(hostOf(url), path));
}
