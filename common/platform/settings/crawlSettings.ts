import * as v from 'valibot';
import { parseWebUrl } from '../urls/normalise.js';
import {
  fileSetting,
  listSetting,
  numberBetween,
  oneOf,
  optionalSetting,
  section,
  setting,
  type Setting,
  type SettingsOf,
  someText,
  switchSetting,
  yesOrNo,
} from './definition.js';
import { headerValue, loginSettings } from './loginSettings.js';
import { patternList, ruleSettings, selectorList } from './ownerSettings.js';
import { type TypeGroup, typeList } from './typeGroups.js';

export const SCOPES = ['path', 'host', 'domain', 'web'] as const;
export type Scope = (typeof SCOPES)[number];

export const RENDER_MODES = ['never', 'auto', 'always'] as const;
export type RenderMode = (typeof RENDER_MODES)[number];

const count = numberBetween(0, Infinity, true);
const positive = numberBetween(1, 100_000, true);
const delay = numberBetween(0, 86_400, false);

const site = section({
  name: v.optional(someText),
  scope: v.optional(oneOf(SCOPES)),
  delay: v.optional(delay),
  perHost: v.optional(positive),
  budget: v.optional(count),
  include: v.optional(patternList),
  exclude: v.optional(patternList),
  keep: v.optional(selectorList),
  drop: v.optional(selectorList),
  ignoreRobots: v.optional(yesOrNo),
  ignoreRobotsTags: v.optional(yesOrNo),
  render: v.optional(oneOf(RENDER_MODES)),
  login: v.optional(loginSettings),
});

export type SiteSettings = v.InferOutput<typeof site>;

export const perSiteSettings = {
  sites: fileSetting<Record<string, SiteSettings>>(
    v.record(v.string(), site, 'must be an object with one entry for each site'),
    {},
    'settings for single sites',
  ),
};

/** The entries of `sites` under the host and port of their URLs, however the names were written. */
export function sitesByHost(sites: Readonly<Record<string, SiteSettings>>): Map<string, SiteSettings> {
  const byHost = new Map<string, SiteSettings>();
  for (const [written, entry] of Object.entries(sites)) {
    const name = written.trim();
    const host = parseWebUrl(name.includes('://') ? name : `http://${name.replace(/:443\/?$/, '')}`)?.host;
    if (host) byHost.set(host, { ...byHost.get(host), ...entry });
  }
  return byHost;
}

/** Which pages are stored, and what bounds one. `import` takes these too. */
export const pageLimitSettings = {
  types: {
    ...listSetting('LIST', 'also store these kinds of document: pdf, office, text, or all (default: html)'),
    schema: typeList,
  } as Setting<TypeGroup[] | undefined>,
  maxPageSize: setting('MIB', numberBetween(0.001, 500, false), 20, 'the largest page, in MiB after decompression'),
  maxDocumentSize: setting('MIB', numberBetween(0.001, 500, false), 128, 'the largest file for --types, in MiB'),
  parseTimeout: setting(
    'SECONDS',
    numberBetween(0.001, 3600, false),
    30,
    'the longest time for parsing one page; a file for --types gets four times as long',
  ),
};

export const crawlSettings = {
  seeds: optionalSetting('FILE', someText, 'a file of start URLs, one a line (default: seeds.txt, if there is one)'),
  maxPages: setting('N', count, 5000, 'stop when the store holds this many pages; 0 for no limit'),
  concurrency: setting('N', positive, 32, 'requests in flight, over all hosts'),
  perHost: optionalSetting('N', positive, 'requests in flight to one host (default: 1; no cap on loopback)'),
  delay: optionalSetting(
    'SECONDS',
    delay,
    'from the start of one request to a host to the next (default: 1; 0 on loopback)',
  ),
  scope: optionalSetting(
    'SCOPE',
    oneOf(SCOPES),
    'how far to go from a seed: path, host, domain or web (default: host)',
  ),
  include: listSetting('PATTERN', 'crawl only URLs that contain this; * is a wildcard and $ the end'),
  exclude: listSetting('PATTERN', 'leave out URLs that contain this'),
  maxDepth: optionalSetting('N', count, 'follow at most this many links from a seed'),
  budget: optionalSetting(
    'N',
    count,
    'the most pages from one host; 0 for no limit (default: none, or a tenth of the limit in web scope)',
  ),
  refresh: switchSetting('revisit known pages: update them, find new ones, drop those that are gone'),
  quick: switchSetting('refresh only what sitemaps and feeds say has changed, or what changes most often'),
  confirmRemovals: switchSetting('let a refresh drop the pages that it would hold back'),
  render: optionalSetting(
    'MODE',
    oneOf(RENDER_MODES),
    'run JavaScript in a browser: never, auto for pages that are empty without it, or always (default: never)',
  ),
  browser: optionalSetting(
    'FILE',
    someText,
    'the Chrome, Chromium or Edge for --render (default: one that is installed)',
  ),
  baseUrl: optionalSetting('URL', someText, 'list the pages of a folder or staging server under this public address'),
  ignoreRobots: listSetting('HOST', 'ignore the robots.txt of this host, which you own'),
  allowPrivate: switchSetting('let links lead to private and loopback addresses that you did not name'),
  ca: optionalSetting('FILE', someText, 'also trust the certificate authorities in this PEM file'),
  contact: optionalSetting('URL', v.pipe(someText, headerValue), 'an address for site owners, added to the User-Agent'),
  timeout: setting('SECONDS', numberBetween(0.001, 3600, false), 60, 'the longest time for one whole request'),
  maxRedirects: setting('N', numberBetween(0, 100, true), 10, 'the most redirects in a row'),
  maxUrlLength: setting('N', numberBetween(20, 65_536, true), 4096, 'the longest URL'),
  maxRobotsSize: setting('KIB', numberBetween(500, 16_384, true), 512, 'how much of a robots.txt counts, in KiB'),
  maxSitemapSize: setting(
    'MIB',
    numberBetween(0.001, 500, false),
    50,
    'the largest sitemap, in MiB after decompression',
  ),
  maxSitemapUrls: setting('N', numberBetween(1, Infinity, true), 50_000, 'the most URLs in one sitemap'),
  trapLimit: setting('N', count, 64, 'stop a series of URLs after this many pages with nothing new; 0 never'),
  ...perSiteSettings,
  ...ruleSettings,
};

export type CrawlSettings = SettingsOf<typeof crawlSettings & typeof pageLimitSettings> & { threads: number };

export type RefreshKind = 'full' | 'quick';

export function refreshKindOf({ refresh, quick }: Pick<CrawlSettings, 'refresh' | 'quick'>): RefreshKind | undefined {
  return quick ? 'quick' : refresh ? 'full' : undefined;
}

export const refreshSettings = (kind?: RefreshKind): Pick<CrawlSettings, 'refresh' | 'quick'> => ({
  refresh: kind !== undefined,
  quick: kind === 'quick',
});

export const removeSettings = {
  prefix: switchSetting('take a URL to mean every URL that starts with it'),
  undo: switchSetting('let the crawler fetch what was removed again'),
};

export const exportSettings = {
  format: optionalSetting('FORMAT', oneOf(['warc', 'jsonl']), 'warc or jsonl (default: by the file name)'),
};
