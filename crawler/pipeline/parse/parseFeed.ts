import {
  cleanPageUrl,
  decodeText,
  htmlEncoding,
  loadLate,
  parseDate,
  parseWebUrl,
  toListedUrl,
  toSourceUrl,
} from '../../../common/index.js';
import type { ParseJob, SitemapResult } from './parseResult.js';

const HEAD_LENGTH = 4096;
const FEED_START =
  /^\s*(?:<\?[^>]*>\s*|<!--(?:[^-]|-(?!->))*-->\s*|<!doctype[^>]*>\s*)*<(?:\w+:)?(?:rss|feed|rdf)[\s>]/i;
const DECLARED_ENCODING = /^\s*<\?xml[^>]*encoding=["']((?!utf-16)[\w-]+)/i;
const FEED_TYPE = /^application\/(?:x-)?(?:rss|atom|rdf)\+xml$/;
const FEED_ADDRESS = /feed|rss|atom|(?:index|news|blog|posts|updates|all)\.xml$|\/[^./]*$/i;
/** A feed of changes links to comparisons of revisions, which are not the pages. */
const COMPARISON = /[?&;](?:diff|oldid)=|=diff(?:[&;]|$)/i;
/** The first that an entry has counts. */
const DATE_ELEMENTS = ['pubdate', 'published', 'issued', 'date', 'updated'];
const UPDATE_ELEMENTS = ['updated', 'modified', ...DATE_ELEMENTS];
const DAY_MS = 86_400_000;
const LEAST_ENTRIES_OF_A_BUILD = 3;

/** The texts of an entry's own elements, by their names without a prefix. */
type Entry = Map<string, string>;

/** Whether a linked response is worth reading as a feed. Most XML files are not. */
export function mayBeFeed(mediaType: string, url: string): boolean {
  return FEED_TYPE.test(mediaType) || (/^(?:text|application)\/xml$/.test(mediaType) && FEED_ADDRESS.test(url));
}

/** Reads RSS or Atom as a sitemap that has dates. Gives undefined for anything else. */
export function parseFeed(body: Uint8Array, job: ParseJob, charset?: string): SitemapResult | undefined {
  const head = decodeText(body.subarray(0, HEAD_LENGTH));
  if (!FEED_START.test(head)) return undefined;
  const { url, mirror, limits, fetchedAt } = job;
  const encoding = htmlEncoding(body.subarray(0, HEAD_LENGTH), charset ?? DECLARED_ENCODING.exec(head)?.[1], 'UTF-8');
  const entries = readEntries(decodeText(body, encoding), toSourceUrl(url, mirror));
  const dateByPage = new Map<string, number | undefined>();
  const updates = new Map<string, number | undefined>();
  for (const entry of entries) {
    const link = parseWebUrl(entry.get('link')?.trim() || (entry.get('guid') ?? ''));
    if (!link || COMPARISON.test(link.search)) continue;
    const page = toListedUrl(cleanPageUrl(link), mirror);
    // The date of a comment or of a section is not the page's.
    const isOfPart = link.hash !== '' && !page.includes('#');
    dateByPage.set(page, (isOfPart ? undefined : dateOf(entry, fetchedAt)) ?? dateByPage.get(page));
    updates.set(page, updates.get(page) ?? (Date.parse(firstOf(entry, UPDATE_ELEMENTS)) || undefined));
  }
  const dates = [...dateByPage.values()].slice(0, limits.sitemapUrls);
  const isBuildTime = dates.length >= LEAST_ENTRIES_OF_A_BUILD && new Set(dates).size === 1;
  return {
    kind: 'sitemap',
    pages: [...dateByPage.keys()].slice(0, limits.sitemapUrls),
    sitemaps: [],
    hasMore: dateByPage.size > limits.sitemapUrls,
    changedAt: [...updates.values()].slice(0, limits.sitemapUrls),
    feedDates: isBuildTime ? [] : dates,
  };
}

/** The `link` of each entry is absolute. */
function readEntries(xml: string, feedUrl: string): Entry[] {
  const { Parser } = loadLate<typeof import('htmlparser2')>('htmlparser2');
  const entries: Entry[] = [];
  const bases = [feedUrl];
  const resolve = (href: string): string => parseWebUrl(href, bases.at(-1))?.href ?? '';
  let open: { entry: Entry; depth: number } | undefined;
  let field: { name: string; text: string } | undefined;
  const parser = new Parser(
    {
      onopentag(tag, { href, rel = 'alternate', type = 'html', isPermaLink, 'xml:base': base }) {
        bases.push(base ? resolve(base) || feedUrl : bases[bases.length - 1]);
        const name = tag.replace(/^.*:/, '').toLowerCase();
        if (!open && (name === 'item' || name === 'entry')) {
          open = { entry: new Map(), depth: bases.length };
          entries.push(open.entry);
        } else if (open?.depth === bases.length - 1) {
          const isOtherLink = name === 'link' && (rel !== 'alternate' || (open.entry.has(name) && !/html/.test(type)));
          if (!isOtherLink && isPermaLink !== 'false') field = { name, text: href ?? '' };
        }
      },
      ontext(text) {
        if (field) field.text += text;
      },
      onclosetag() {
        if (field && open?.depth === bases.length - 1) {
          const text = field.text.trim();
          if (text !== '') open.entry.set(field.name, field.name === 'link' ? resolve(text) : text);
          field = undefined;
        }
        if (open?.depth === bases.length) open = undefined;
        bases.pop();
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  return entries;
}

const firstOf = (entry: Entry, names: string[]): string => names.map((name) => entry.get(name)).find(Boolean) ?? '';

/** Generators write the year 1 or 1970 for a page that has no date. */
function dateOf(entry: Entry, fetchedAt: number): number | undefined {
  const text = firstOf(entry, DATE_ELEMENTS);
  if (!/\b(?:19[89]|20\d)\d\b/.test(text)) return undefined;
  const date = parseDate(text) ?? Infinity;
  return date <= fetchedAt + DAY_MS ? date : undefined;
}
