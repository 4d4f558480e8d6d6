import { unescape } from 'node:querystring';
import { hostOf, targetOf } from '../../../common/index.js';

/** A commit, a UUID or a token. */
export const isOpaque = (value: string): boolean =>
  /^(?=.*\d)(?=.*[a-f])[\da-f]{7,}$|^[\da-f]{8}-[\da-f-]{27}$|^(?=(?:.*?[a-z]\d){3})[a-z\d]{12,}$/i.test(value);

/** Wikis write the spaces of a name in several ways. */
export const spell = (part: string): string => unescape(part).replace(/[+_]/g, ' ').toLowerCase();

const segmentsOf = (path: string): string[] => path.split('/').filter(Boolean);

/** The segments of a URL's path, and its parameters. */
export function partsOf(url: string): { segments: string[]; parameters: [name: string, value: string][] } {
  const target = targetOf(url);
  const queryStart = target.indexOf('?');
  if (queryStart < 0) return { segments: segmentsOf(target), parameters: [] };
  return {
    segments: segmentsOf(target.slice(0, queryStart)),
    parameters: target
      .slice(queryStart + 1)
      .split(/[&;]/)
      .filter(Boolean)
      .map((parameter) => [parameter.split('=', 1)[0], parameter.slice(parameter.indexOf('=') + 1)]),
  };
}

/** What an address is about: its opaque id, or else its last value or segment. */
export function subjectOf(url: string): string | undefined {
  const { segments, parameters } = partsOf(url);
  const parts = [...segments, ...parameters.map(([, value]) => value)].filter(Boolean);
  const subject = parts.find(isOpaque) ?? parts.at(-1);
  return subject && spell(subject);
}

export function namesSubject(link: string, subject: string | undefined): boolean {
  const { segments, parameters } = partsOf(link);
  return [...segments, ...parameters.map(([, value]) => value)].some((part) => spell(part) === subject);
}

/**
 * Whether a link leads to another view of what its page is about, such as its history, a sorted list or the files
 * of a commit. It then names the subject, and has a parameter more or, with an opaque subject, any other address.
 * From a page that is a view itself, any parameter will do.
 */
export function isViewOf(link: string, pageUrl: string, subject = subjectOf(pageUrl), isFromView = false): boolean {
  if (subject === undefined || !(link.includes('?') || isOpaque(subject))) return false;
  if (hostOf(link) !== hostOf(pageUrl) || !namesSubject(link, subject)) return false;
  const known = new Set(partsOf(pageUrl).parameters.map(([name]) => name));
  return isFromView || isOpaque(subject) || partsOf(link).parameters.some(([name]) => !known.has(name));
}
