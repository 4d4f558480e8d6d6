import { originOf, targetOf } from '../normalise.js';

/** The part of an address that may name a version of a manual. Only other pages can show that it does. */
export interface UrlVersion {
  /** In lower case and without a `v`, such as `2.1` or `latest`. */
  name: string;
  /** The lower, the more current. A page with no version in its address has 0. */
  rank: number;
  /** It has a number, and is no preview. */
  isRelease: boolean;
  /** A bare number or a word such as `next` is more often something else. */
  isFirm: boolean;
  /** What the addresses of all the manual's versions begin with. */
  root: string;
  /** The address without the version. */
  plainUrl: string;
  /** Nothing follows the version, as in the address of a post about a release. */
  isFront: boolean;
}

/** The most current first. Where a site has both, `latest` is the work in progress. */
const CURRENT_NAMES = ['stable', 'current', 'latest', 'lts'];
const PREVIEW_NAMES = 'dev devel development nightly next main master trunk unstable edge beta canary snapshot'.split(
  ' ',
);
/** Most addresses have neither a query nor a folder with a digit or one of these names. */
const MAY_HAVE_VERSION = new RegExp(`[?&]|\\d[^/\\d]*/|/(?:${[...CURRENT_NAMES, ...PREVIEW_NAMES].join('|')})/`, 'i');
const NUMBERED =
  /^(?:(?<product>[a-z][a-z_-]*?)[-_])??(?<mark>v|version[-_]?)?(?<number>\d{1,4}(?:[._](?:\d{1,3}|x)){0,2})(?<preview>[-.]?(?:alpha|beta|rc|pre|preview|dev|snapshot|a|b)[-.]?\d*)?$/;
/** A bare number is taken for a version only at the start of a path, or under a folder like these. */
const MANUAL_FOLDER = /^(?:|docs?|documentation|manuals?|guides?|api|reference|help|versions?|[a-z]{2}(?:-[a-z]{2})?)$/;
const NUMBERED_PART = /^(?:chapters?|sections?|lessons?|units?|parts?|modules?|steps?|pages?)$/;
const VERSION_PARAMETER = /([?&])(?:version|ver)=([^&#]+)&?/i;
const FRONT_PAGE = /^(?:index\.\w+)?$/;

const RANKS_IN_CLASS = 1e10;
/** Every rank is lower. */
export const VERSION_RANKS = 4 * RANKS_IN_CLASS;

type Label = Pick<UrlVersion, 'name' | 'rank' | 'isRelease' | 'isFirm'> & { product?: string };

export function versionOf(url: string): UrlVersion | undefined {
  const target = targetOf(url);
  if (!MAY_HAVE_VERSION.test(target)) return undefined;
  const folders = target.split(/[?#]/, 1)[0].split('/').slice(0, -1);
  const labels = folders.map((folder, at) => readLabel(folder.toLowerCase(), folders[at - 1]?.toLowerCase()));
  const firm = labels.findIndex((label) => label?.isFirm);
  const at = firm >= 0 ? firm : labels.findIndex(Boolean);
  if (at < 0) return inParameter(url);
  const { product, ...label } = labels[at] as Label;
  const root = `${originOf(url)}${folders.slice(0, at).join('/')}/${product ? `${product}/` : ''}`;
  const rest = target.slice(folders.slice(0, at + 1).join('/').length + 1);
  return { ...label, root, plainUrl: root + rest, isFront: FRONT_PAGE.test(rest) };
}

function inParameter(url: string): UrlVersion | undefined {
  const label = readLabel(VERSION_PARAMETER.exec(url)?.[2].toLowerCase() ?? '', '');
  if (!label) return undefined;
  const plainUrl = url.replace(VERSION_PARAMETER, '$1').replace(/[?&]$/, '');
  return { ...label, root: `${originOf(url)}/?`, plainUrl, isFront: false };
}

function readLabel(name: string, parent = ''): Label | undefined {
  const current = CURRENT_NAMES.indexOf(name);
  if (current >= 0) return { name, rank: 1 + current, isRelease: false, isFirm: true };
  if (PREVIEW_NAMES.includes(name)) return { name, rank: 3 * RANKS_IN_CLASS, isRelease: false, isFirm: false };
  const parts: Partial<Record<string, string>> = NUMBERED.exec(name)?.groups ?? {};
  const { product, mark, number, preview = '' } = parts;
  if (number === undefined || NUMBERED_PART.test(product ?? parent)) return undefined;
  const isFirm = mark !== undefined || number.includes('.');
  if (!isFirm && (product !== undefined || !/^[1-9]\d?$/.test(number) || !MANUAL_FOLDER.test(parent))) return undefined;
  // `3` and `3.x` stand for the last of their line.
  const [major, minor = 999, patch = 999] = number.split(/[._]/).map((part) => (part === 'x' ? 999 : Number(part)));
  const rank = (preview ? 3 : 2) * RANKS_IN_CLASS - 1 - (major * 1e6 + minor * 1e3 + patch);
  return { name: number.replaceAll('_', '.') + preview, rank, isRelease: !preview, isFirm, product };
}
