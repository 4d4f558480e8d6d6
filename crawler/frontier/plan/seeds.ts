import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { cleanUrl, InputError, readUserFile, routeOf } from '../../../common/index.js';
import { folderOf, readAddress } from '../urls/addresses.js';
import type { NamedSeed } from '../../state/CrawlPlan.js';

const COLUMN_HEADING = /^"?(?:urls?|seeds?|address(?:es)?):?"?$/i;

/** A URL or a folder, as the user gave it. */
export interface SeedText {
  text: string;
  /** Where it was given, for errors. */
  source: string;
  /** What a relative folder is relative to. */
  relativeTo: string;
}

/** A login written into a seed. It holds for this run only, and is never stored. */
export interface SeedLogin {
  origin: string;
  username: string;
  password: string;
}

export interface SeedList {
  seeds: NamedSeed[];
  logins: SeedLogin[];
}

/** One seed a line; `#` starts a comment. */
export function readSeedsFile(path: string): SeedText[] {
  return readUserFile(path, 'seeds file')
    .split(/\r\n?|\n/)
    .map((line, index) => ({
      text: line.replace(/(?:^|\s)#.*/, '').trim(),
      source: `${path}, line ${index + 1}`,
      relativeTo: dirname(path),
    }))
    .filter(({ text }) => text !== '' && !COLUMN_HEADING.test(text));
}

export function parseSeeds(texts: readonly SeedText[], baseUrl?: string): SeedList {
  if (baseUrl !== undefined && texts.length !== 1) {
    throw new InputError('--base-url goes with exactly one seed: the folder or staging address that it stands for.');
  }
  const listedAs = baseUrl === undefined ? undefined : folderOf(cleanUrl(readAddress(baseUrl, '--base-url').url));
  const logins: SeedLogin[] = [];
  const seeds = texts.map((seedText): NamedSeed => {
    const folder = localFolder(seedText, listedAs !== undefined);
    if (folder !== undefined) {
      if (listedAs !== undefined) return { url: listedAs, folder };
      throw new InputError(
        `${seedText.text} is a folder. Add --base-url with the address that its pages are published at.`,
      );
    }
    const { url, schemeGuessed } = readSeedAddress(seedText);
    if (url.username || url.password)
      logins.push({ origin: url.origin, username: unescape(url.username), password: unescape(url.password) });
    const address = cleanUrl(url);
    if (listedAs === undefined)
      return { url: address, schemeGuessed, ...(routeOf(url.hash) && { route: routeOf(url.hash) }) };
    const source = folderOf(address);
    return { url: listedAs + address.slice(source.length), mirror: { source, listedAs } };
  });
  return { seeds, logins };
}

function readSeedAddress({ text, source }: SeedText): ReturnType<typeof readAddress> {
  if (/\s|",|[,;]["']?https?:\/\/|[,;]$/i.test(text.split('?', 1)[0])) {
    throw new InputError(
      `${source} holds more than an address. Give one seed a line with nothing after it, and write a space as %20.`,
    );
  }
  return readAddress(text, source);
}

/** A folder that is named like a host, as a saved copy of a site is, counts as one only with --base-url. */
function localFolder({ text, source, relativeTo }: SeedText, hasBaseUrl: boolean): string | undefined {
  if (/^https?:/i.test(text)) return undefined;
  const isPath = /^(?:file:|[./\\]|[a-z]:[/\\])/i.test(text);
  const path = /^file:\/\/\//i.test(text) ? fileURLToPath(text) : resolve(relativeTo, text);
  if (!isPath && !hasBaseUrl && /^[^/\\]*[.:]/.test(text)) return undefined;
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  if (isPath)
    throw new InputError(`${source}: there is no folder ${text}. Name a folder of HTML files, or a web address.`);
  return undefined;
}
