import * as v from 'valibot';
import { parseWebUrl } from '../urls/normalise.js';
import {
  numberBetween,
  optionalSetting,
  type Setting,
  setting,
  someText,
  switchSetting,
  textList,
} from './definition.js';

/** Has no login, query or fragment. */
function plainUrl(text: string): URL | undefined {
  const url = parseWebUrl(text);
  return url && url.href === url.origin + url.pathname && !url.host.includes('*') ? url : undefined;
}

const publicUrl = v.pipe(
  someText,
  v.check((text) => plainUrl(text) !== undefined, 'must be a URL such as https://example.org/search'),
  v.transform((text) => new URL(text).href.replace(/\/+$/, '')),
);

const origins = v.pipe(
  textList,
  v.transform((items) => items.flatMap((item) => item.split(/[\s,]+/)).filter(Boolean)),
  v.check(
    (items) => items.every((item) => item === '*' || plainUrl(item)?.pathname === '/'),
    'must be origins such as https://example.org, with no path, or *',
  ),
  v.transform((items) => items.map((item) => (item === '*' ? item : new URL(item).origin))),
);

const token = v.pipe(someText, v.regex(/^[!-~]{16,256}$/, 'must be 16 to 256 ASCII characters, without spaces'));

const colour = v.pipe(
  someText,
  v.regex(/^#?(?:[\da-f]{3}){1,2}$/i, 'must be a colour such as #0b6b63'),
  v.transform((text) => text.replace('#', '').toLowerCase()),
  v.transform((digits) => `#${digits.length === 3 ? digits.replace(/./g, '$&$&') : digits}`),
);

const allowOrigin: Setting<string[]> = {
  schema: origins,
  form: 'list',
  placeholder: 'ORIGIN',
  help: 'let pages of this origin use the widget and the API; * for any',
  fallback: [],
};

/** What the web app itself takes, whoever listens for it. */
export const siteSettings = {
  publicUrl: optionalSetting('URL', publicUrl, 'the address that visitors use, when it is behind a proxy'),
  allowOrigin,
  token: optionalSetting('SECRET', token, "the operator's token (default: a new one at each start)"),
  readerToken: optionalSetting('SECRET', token, 'a token that searches all pages, but opens no status or metrics'),
  requireToken: switchSetting('answer only those who have a token'),
  publishPrivate: switchSetting('show the pages that were fetched with a login to everyone'),
  name: setting(
    'TEXT',
    v.pipe(someText, v.maxLength(60, 'must be at most 60 characters')),
    'Dowser',
    "the page's name",
  ),
  accent: setting('COLOUR', colour, '#0b6b63', 'the colour of links and buttons'),
  analytics: switchSetting('count queries, for the operator to see what people miss'),
  analyticsDays: setting('N', numberBetween(1, 366, true), 30, 'how long those counts are kept'),
  logQueries: switchSetting('log each request with its query'),
  maxPending: setting('N', numberBetween(1, 100_000, true), 256, 'searches under way or waiting; more get a 503'),
  maxWait: setting('SECONDS', numberBetween(0.001, 600, false), 2, 'a search that has waited this long gets a 503'),
  rateLimit: optionalSetting(
    'N',
    numberBetween(0, 1_000_000, true),
    'searches a minute from one address; more get a 429. Not for use behind a proxy',
  ),
  maxCachedSize: setting('MIB', numberBetween(0.001, 64, false), 4, 'the largest page that is shown as a cached copy'),
  cachedTimeout: setting('SECONDS', numberBetween(0.001, 600, false), 20, 'the time to build one cached copy'),
};

export const serveSettings = {
  port: setting('N', numberBetween(0, 65535, true), 8080, 'the port to listen on; 0 picks a free one'),
  host: setting('ADDRESS', someText, '127.0.0.1', 'the address to listen on'),
  ...siteSettings,
  logo: optionalSetting('FILE', someText, 'an SVG, PNG, JPEG or WebP image to show beside the name'),
  logRequests: switchSetting('log each request, without its query (default: only failures)'),
};
