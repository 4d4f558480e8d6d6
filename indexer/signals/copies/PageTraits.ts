import { unescape } from 'node:querystring';
import {
  continuationOf,
  hashText,
  hostOf,
  renderingOf,
  targetOf,
  urlKey,
  type UrlVersion,
  versionOf,
  withoutLanguage,
} from '../../../common/index.js';
import type { IndexedPage } from '../../IndexedPage.js';
import { KeyTable } from '../../support/KeyTable.js';
import type { Pacer } from '../../support/Pacer.js';
import type { PageSet } from '../PageSet.js';
import { SparseKeys } from './SparseKeys.js';

const DAY_MS = 86_400_000;
const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)/g;
const VERSION_IN_TITLE = /\bv?\d[\w.-]*|\b(?:latest|stable|current|dev|devel|next|nightly|main|master|beta)\b|\P{L}/giu;
const FOLDER_PAGE = /^(?:index|default|readme)?$/;

export const Trait = {
  sureRendering: 1,
  rendering: 2,
  otherType: 4,
  listing: 8,
  versionFront: 16,
  namedByQuery: 32,
  hasOriginal: 64,
};

/** One version of one manual, as far as addresses tell. */
export interface Edition extends Pick<UrlVersion, 'rank' | 'isRelease' | 'isFirm'> {
  manual: string;
  pages: number;
}

const shortHash = (text: string): number => (text === '' ? 0 : hashText(text) >>> 0 || 1);
const keyOf = (url?: string): number => (url === undefined ? 0 : hashText(urlKey(url)));

/** What the address, title and fields of each page say of its relatives, as columns in which 0 is nothing. */
export class PageTraits {
  readonly bits: Uint8Array;
  readonly titles: Uint32Array;
  /** The same, without numbers and names of versions. */
  readonly plainTitles: Uint32Array;
  readonly languages: Uint32Array;
  /** See `areApart`. */
  readonly identities: Uint32Array;
  /** Of its host and the last word of its address. */
  readonly names: Float64Array;
  /** A page's number in `editions`, plus one. */
  readonly editionNumbers: Uint32Array;
  readonly editions: Edition[] = [];
  /** The keys of addresses: without the version, the language, the wish for a rendering, and the number of a page. */
  readonly unversioned = new SparseKeys();
  readonly untranslated = new SparseKeys();
  readonly originals = new SparseKeys();
  readonly firstPages = new SparseKeys();
  /** What pages declare. */
  readonly canonicals = new SparseKeys();
  readonly translations = new SparseKeys();
  private readonly numberOfEdition = new Map<string, number>();
  private readonly byKey: KeyTable;

  private constructor(readonly pages: PageSet) {
    const { size, keys, isLive } = pages;
    this.bits = new Uint8Array(size);
    [this.titles, this.plainTitles, this.languages, this.identities, this.editionNumbers] = Array.from(
      { length: 5 },
      () => new Uint32Array(size),
    );
    this.names = new Float64Array(size);
    this.byKey = new KeyTable(keys, (page) => isLive[page] === 1);
  }

  static async read(pages: PageSet, pacer: Pacer): Promise<PageTraits> {
    const traits = new PageTraits(pages);
    for await (const [page, label] of pages.labels()) {
      traits.add(page, label);
      if (pacer.isDue) await pacer.pause();
    }
    return traits;
  }

  /** The page with this key, or -1. */
  find(key: number): number {
    return key === 0 ? -1 : this.byKey.indexOf(key);
  }

  has(page: number, trait: number): boolean {
    return (this.bits[page] & trait) !== 0;
  }

  private add(page: number, { url, title, language, fields }: IndexedPage): void {
    const { canonicalKey = 0, translationKey = 0, date } = fields.numbers;
    const [version, rendering] = [fields.keywords.version && versionOf(url), renderingOf(url)];
    const isListing = fields.keywords.role?.[0] === 'listing';
    const { name, isInQuery } = nameOf(rendering?.originalUrl ?? url);
    const isOwnCanonical = canonicalKey === this.pages.keys[page];
    const originalKey = keyOf(rendering?.originalUrl);
    this.bits[page] =
      (this.find(originalKey) >= 0 ? Trait.hasOriginal : 0) |
      (rendering ? Trait.rendering : 0) |
      (rendering?.isSure ? Trait.sureRendering : 0) |
      ((fields.keywords.type?.[0] ?? 'html') === 'html' ? 0 : Trait.otherType) |
      (isListing ? Trait.listing : 0) |
      (version?.isFront ? Trait.versionFront : 0) |
      (isInQuery ? Trait.namedByQuery : 0);
    this.titles[page] = shortHash(title);
    this.plainTitles[page] = shortHash(title.replace(VERSION_IN_TITLE, ''));
    this.languages[page] = shortHash(language);
    this.identities[page] = identityOf(date, targetOf(url), isOwnCanonical ? name : '');
    this.names[page] = name === '' ? 0 : hashText(`${hostOf(url)} ${name}`);
    this.unversioned.add(page, keyOf(version?.plainUrl));
    this.untranslated.add(page, keyOf(withoutLanguage(url, language)));
    this.originals.add(page, originalKey);
    this.firstPages.add(page, isListing ? keyOf(continuationOf(url)?.firstUrl) : 0);
    this.canonicals.add(page, isOwnCanonical ? 0 : canonicalKey);
    this.translations.add(page, translationKey);
    if (version) this.addToEdition(page, version);
  }

  /** Private pages make manuals of their own, so that they cannot make a public page an old one. */
  private addToEdition(page: number, { root, name, rank, isRelease, isFirm }: UrlVersion): void {
    const manual = `${this.pages.isPrivate[page]} ${root}`;
    let number = this.numberOfEdition.get(`${manual} ${name}`);
    if (number === undefined) {
      number = this.editions.push({ manual, rank, isRelease, isFirm, pages: 0 });
      this.numberOfEdition.set(`${manual} ${name}`, number);
    }
    this.editions[number - 1].pages++;
    this.editionNumbers[page] = number;
  }
}

/** What an address calls its page: the value of its only parameter, or else its last name without extensions. */
function nameOf(url: string): { name: string; isInQuery: boolean } {
  const [path, query] = targetOf(url).toLowerCase().split('?', 2) as [string, string?];
  if (query !== undefined) {
    const value = /^[^=&]+=([^&]+)$/.exec(query)?.[1] ?? '';
    return { name: /\D/.test(value) ? unescape(value) : '', isInQuery: true };
  }
  const names = path.split('/').map((name) => name.replace(/(?:\.[a-z]{1,8}){1,2}$/, ''));
  return { name: unescape(names.findLast((name) => !FOLDER_PAGE.test(name)) ?? ''), isInQuery: false };
}

/** The two low bits tell its kind: the day of publication, the years in the address, or the name of a canonical page. */
function identityOf(date: number | undefined, target: string, canonicalName: string): number {
  const marks = [date === undefined ? '' : `${Math.floor(date / DAY_MS)}`, target.match(YEAR)?.join(), canonicalName];
  const kind = marks.findIndex(Boolean);
  return kind < 0 ? 0 : ((hashText(marks[kind] as string) << 2) | (kind + 1)) >>> 0;
}

/** Whether two identities show pages to be different ones, however alike their texts are, as yearly posts are. */
export const areApart = (first: number, second: number): boolean => first !== second && (first & 3) === (second & 3);
