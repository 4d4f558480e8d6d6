import { decodeXML } from 'entities/decode';
import type { TokenizerCallbacks } from 'htmlparser2';
import { cleanPageUrl, decodeText, loadLate, parseWebUrl, toListedUrl, toSourceUrl } from '../../../common/index.js';
import { decodeContent, isGzip } from '../../fetch/contentCoding.js';
import type { ParseJob, SitemapResult } from './parseResult.js';

const ROOT_ELEMENT = /<(?:\w+:)?(urlset|sitemapindex)[\s>/]/i;
const ROOT_SEARCH_LENGTH = 4096;

/** Its `lastmod` may come before or after its `loc`. */
interface Entry {
  lastmod?: number;
}

/** Reads a sitemap, a sitemap index or a plain list of URLs. Gives undefined for anything else. */
export function parseSitemap(body: Uint8Array, { url, mirror, limits }: ParseJob): SitemapResult | undefined {
  // Neither a name nor a type tells whether the file itself is gzipped.
  const text = decodeText(isGzip(body) ? decodeContent(body, 'gzip', limits.sitemapBytes) : body);
  const root = ROOT_ELEMENT.exec(text.slice(0, ROOT_SEARCH_LENGTH))?.[1].toLowerCase();
  if (!root && !/^\s*https?:\/\//i.test(text)) return undefined;

  const urls: string[] = [];
  const entries: (Entry | undefined)[] = [];
  let hasMore = false;
  const add = (address: string, entry?: Entry): void => {
    const parsed = address === '' || hasMore ? undefined : parseWebUrl(address, root && toSourceUrl(url, mirror));
    if (!parsed) return;
    hasMore = urls.length >= limits.sitemapUrls;
    if (hasMore) return;
    urls.push(toListedUrl(cleanPageUrl(parsed), mirror));
    entries.push(entry);
  };
  if (root) {
    const { Tokenizer } = loadLate<typeof import('htmlparser2')>('htmlparser2');
    const tokenizer = new Tokenizer({ xmlMode: true, decodeEntities: false }, new EntryReader(text, add));
    tokenizer.write(text);
    tokenizer.end();
  } else {
    for (const [line] of text.matchAll(/\S[^\r\n]*/g)) add(line.trim());
  }
  return root === 'sitemapindex'
    ? { kind: 'sitemap', pages: [], sitemaps: urls, hasMore }
    : { kind: 'sitemap', pages: urls, sitemaps: [], hasMore, changedAt: entries.map((entry) => entry?.lastmod) };
}

/** Finds the `<loc>` and `<lastmod>` of each `<url>` or `<sitemap>`, but not those of the images and videos in them. */
class EntryReader implements TokenizerCallbacks {
  private entry: Entry = {};
  private locationName = '';
  private lastmodName = '';
  private field?: { name: string; text: string };

  constructor(
    private readonly xml: string,
    private readonly onLocation: (address: string, entry: Entry) => void,
  ) {}

  onopentagname(start: number, end: number): void {
    const name = this.xml.slice(start, end).toLowerCase();
    const entry = /^(\w+:)?(?:url|sitemap)$/.exec(name);
    if (entry) {
      const prefix = entry[1] ?? '';
      [this.entry, this.locationName, this.lastmodName] = [{}, `${prefix}loc`, `${prefix}lastmod`];
    }
    this.field = name === this.locationName || name === this.lastmodName ? { name, text: '' } : undefined;
  }

  ontext(start: number, end: number): void {
    if (this.field) this.field.text += decodeXML(this.xml.slice(start, end));
  }

  oncdata(start: number, end: number, endOffset: number): void {
    if (this.field) this.field.text += this.xml.slice(start, end - endOffset);
  }

  onclosetag(): void {
    if (!this.field) return;
    const text = this.field.text.trim();
    if (this.field.name === this.lastmodName) {
      this.entry.lastmod = Date.parse(text) || undefined;
    } else {
      this.onLocation(text, this.entry);
      this.locationName = '';
    }
    this.field = undefined;
  }

  onattribdata(): void {}
  onattribentity(): void {}
  onattribend(): void {}
  onattribname(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onend(): void {}
  onopentagend(): void {}
  onprocessinginstruction(): void {}
  onselfclosingtag(): void {}
  ontextentity(): void {}
}
