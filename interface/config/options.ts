import { InputError, type SettingsOf, SettingSources, siteSettings } from '../../common/index.js';
import type { SearchSettings } from '../../ranker/index.js';

export interface Logo {
  /** A media type, such as `image/png`. */
  type: string;
  bytes: Buffer;
}

/** What the page tells its owner to do next. */
export interface Hints {
  /** The commands that make a first index. Empty when one is already on its way. */
  firstIndex: string[];
  /** The command that searches a site of one's own instead of the manual. */
  ownSite: string;
}

export interface Options extends SettingsOf<typeof siteSettings> {
  /** The path that the app is mounted under, such as `/search`. Default: the path of `publicUrl`. */
  basePath: string;
  /** The names that it answers to beside loopback's and that of `publicUrl`. Default: none. */
  hostNames: readonly string[] | 'any';
  logo?: Logo;
  hints: Hints;
  /** Those of the searcher, so that cached copies mark the same words as snippets. */
  synonyms?: SearchSettings['synonyms'];
}

/** Each has the default, and passes the checks, of the setting of the same name. */
export type AppOptions = Partial<Options>;

const DEFAULT_HINTS: Hints = {
  firstIndex: ['dowser crawl https://example.org', 'dowser index'],
  ownSite: 'dowser start https://example.org',
};

export function settleOptions(given: AppOptions): Options {
  const settings = new SettingSources({}, {}, { path: 'the options', values: given }).read(siteSettings);
  const { logo, synonyms, hostNames = [], hints = DEFAULT_HINTS } = given;
  const path = given.basePath ?? (settings.publicUrl ? new URL(settings.publicUrl).pathname : '');
  const basePath = path.replace(/\/$/, '');
  if (!/^(?:\/[\w.~%-]+)*$/.test(basePath))
    throw new InputError('The path of publicUrl or basePath must be like /search, in letters, digits and . _ ~ -');
  if (settings.requireToken && !settings.token && !settings.readerToken)
    throw new InputError('requireToken would lock everyone out. Give a token or a readerToken too.');
  if (settings.token !== undefined && settings.token === settings.readerToken)
    throw new InputError("readerToken is the same as token, so it would open the operator's pages. Choose another.");
  return { ...settings, basePath, hostNames, logo, hints, synonyms };
}
