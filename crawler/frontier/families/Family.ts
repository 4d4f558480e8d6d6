import QuickLRU from 'quick-lru';
import { hostOf } from '../../../common/index.js';
import { isOpaque, partsOf, spell } from '../urls/views.js';

const MAX_NAME_LENGTH = 200;
const SCRIPT = /\.(?:php|aspx?|jsp|cgi|cfm|pl|do|action)$/i;
const MONTH = /^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?$/i;
const PAGING = /^(?:p|pg|paged?|page[_-]?\w+|start|offset|skip|from|after|before|cursor|older|ofs)$/i;
const VERB = /^[a-z_-]{1,20}$/i;

/** The URLs of a host that differ only in their values. */
export interface Family {
  /** For people, such as `/shop?color=*&size=*`. */
  name: string;
  /** A pattern for `rules` that covers it. */
  match: string;
  /** `plain`: words in a path. `series`: one parameter, or numbers. `product`: several things vary, and so multiply. */
  kind: 'plain' | 'series' | 'product';
  parameters: string[];
  /** It has an opaque value, such as a commit's. */
  hasId: boolean;
}

/** A visit asks for its URL's family several times. */
const recent = new QuickLRU<string, Family>({ maxSize: 500 });

export function familyOf(url: string): Readonly<Family> {
  let family = recent.get(url);
  if (!family) recent.set(url, (family = readFamily(url)));
  return family;
}

function readFamily(url: string): Family {
  const { segments, parameters } = partsOf(url);
  const names =
    parameters.length === 0 ? [] : [...new Set(parameters.map(([name]) => name.replace(/\d+/g, '*')))].sort();
  const opaqueAt = segments.findIndex(isOpaque);
  const hasOpaqueValue = parameters.some(([, value]) => isOpaque(value));
  const isNumbered = segments.some((segment) => /\d/.test(segment));
  let pattern: string[];
  if (opaqueAt >= 0)
    pattern = [
      ...segments.slice(0, opaqueAt).map(withoutNumbers),
      '*',
      ...(opaqueAt < segments.length - 1 ? ['*'] : []),
    ];
  else if (names.length > 0) pattern = beforeQuery(segments, url.split('?', 1)[0].endsWith('/'));
  else
    pattern = isNumbered
      ? numbered(segments)
      : segments.map((segment, at) => (at === 0 && segments.length > 1 ? segment : '*'));

  const path = `/${pattern.join('/')}`;
  const query = names.map((name) => `${name}=*`).join('&');
  const isProduct =
    parameters.length > 1 ||
    (segments.length > 2 && path.endsWith('/*') && (query !== '' || (opaqueAt >= 0 && opaqueAt < segments.length - 1)));
  return {
    name: (query === '' ? path : `${path}?${query}${hasOpaqueValue ? ' (with an id)' : ''}`).slice(0, MAX_NAME_LENGTH),
    match: hostOf(url) + path + (query === '' ? '' : `${path.endsWith('*') ? '' : '*'}?*${names[0]}`),
    kind: isProduct ? 'product' : isNumbered || query !== '' ? 'series' : 'plain',
    parameters: names,
    hasId: hasOpaqueValue || opaqueAt >= 0,
  };
}

/**
 * The family of one view over all subjects, such as `/*?action=history`. Further pages have none, since those of one
 * list say nothing about another's.
 */
export function viewFamilyOf(link: string, pageUrl: string, subject: string): string | undefined {
  const known = new Set(partsOf(pageUrl).parameters.map(([name]) => name));
  const { segments, parameters } = partsOf(link);
  const added = parameters.filter(([name, value]) => !known.has(name) && spell(value) !== subject);
  if (added.length > 0 && added.every(([name]) => PAGING.test(name))) return undefined;
  if (isOpaque(subject)) return familyOf(link).name;
  const path = segments.map((segment) => (spell(segment) === subject ? '*' : withoutNumbers(segment))).join('/');
  const query = parameters.map(
    ([name, value]) => `${name}=${VERB.test(value) && spell(value) !== subject ? value : '*'}`,
  );
  return `/${path}?${query.sort().join('&')}`.slice(0, MAX_NAME_LENGTH);
}

/** Feeds differ in the middle of their addresses, as those for the comments on each post do. */
export function feedFamilyOf(url: string): string {
  const { segments } = partsOf(url);
  const path = segments.map((segment, at) =>
    at === segments.length - 1 && /feed|rss|atom|xml/i.test(segment) ? segment : '*',
  );
  return `the feeds /${path.join('/')}${url.includes('?') ? '?*' : ''}`.slice(0, MAX_NAME_LENGTH);
}

/** Whether a link narrows its page down further: the same path with more parameters, or a longer plain path. */
export function refines(link: string, pageUrl: string): boolean {
  const [to, from] = [partsOf(link), partsOf(pageUrl)];
  if (from.parameters.length > 0)
    return to.parameters.length > from.parameters.length && to.segments.join() === from.segments.join();
  return (
    to.parameters.length === 0 &&
    to.segments.length > from.segments.length &&
    from.segments.every((segment) => to.segments.includes(segment))
  );
}

const withoutNumbers = (segment: string): string =>
  MONTH.test(segment) ? '*' : segment.replace(/\d+(?:[-.]\d+)*/g, '*');

/** The first folders tell the parts of a site apart, and so does a script's name. */
function beforeQuery(segments: string[], isFolder: boolean): string[] {
  const isNamed = isFolder || segments.length === 1 || SCRIPT.test(segments.at(-1) ?? '');
  const kept = Math.min(segments.length - (isNamed ? 0 : 1), 2);
  return [...segments.slice(0, kept).map(withoutNumbers), ...(kept < segments.length ? ['*'] : [])];
}

/** The word before a number says what it counts, as in `/wiki/Name/revision/7`. */
function numbered(segments: string[]): string[] {
  return segments.map((segment, at) =>
    at === 0 || /\d/.test(segment) || /^\d/.test(segments[at + 1] ?? '') ? withoutNumbers(segment) : '*',
  );
}
