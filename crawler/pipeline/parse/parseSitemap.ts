import { decodeXML } from 'entities/decode';
import type { TokenizerCallbacks } from 'htmlparser2';
import { cleanPageUrl, decodeText, loadLate, parseWebUrl, toListedUrl, toSourceUrl } from '../../../common/index.js';
import { decodeContent, isGzip } from '../../fetch/contentCoding.js';
import type { ParseJob, SitemapResult } from './parseResult.js';

const ROOT_ELEMENT = /<(?:\w+:)?(urlset|sitemapindex)[\s>/]/i;
const ROOT_SEARCH_LENGTH = 4096;

/** Reads a sitemap, a sitemap index or a plain list of URLs. Gives undefined for anything else. */
export function parseSitemap(body: Uint8Array, { url, mirror, limits }: ParseJob): SitemapResult | undefined {
  // Neither a name nor a type tells whether the file itself is gzipped.
  const text = decodeText(isGzip(body) ? decodeContent(body, 'gzip', limits.sitemapBytes) : body);
  const root = ROOT_ELEMENT.exec(text.slice(0, ROOT_SEARCH_LENGTH))?.[1].toLowerCase();
  if (!root && !/^\s*https?:\/\//i.test(text)) return undefined;

  const urls: string[] = [];
  let hasMore = false;
  const add = (address: string): void => {
    const parsed = address === '' || hasMore ? undefined : parseWebUrl(address, root && toSourceUrl(url, mirror));
    if (parsed && urls.length < limits.sitemapUrls) urls.push(toListedUrl(cleanPageUrl(parsed), mirror));
    else if (parsed) hasMore = true;
  };
  if (root) {
    const { Tokenizer } = loadLate<typeof import('htmlparser2')>('htmlparser2');
    const tokenizer = new Tokenizer({ xmlMode: true, decodeEntities: false }, new LocationReader(text, add));
    tokenizer.write(text);
    tokenizer.end();
  } else {
    for (const [line] of text.matchAll(/\S[^\r\n]*/g)) add(line.trim());
  }
  return root === 'sitemapindex'
    ? { kind: 'sitemap', pages: [], sitemaps: urls, hasMore }
    : { kind: 'sitemap', pages: urls, sitemaps: [], hasMore };
}

/** Finds each `<loc>` of a `<url>` or `<sitemap>`, but not those of the images and videos in them. */
class LocationReader implements TokenizerCallbacks {
  private locationName = '';
  private location?: string;

  constructor(
    private readonly xml: string,
    private readonly onLocation: (address: string) => void,
  ) {}

  onopentagname(start: number, end: number): void {
    const name = this.xml.slice(start, end).toLowerCase();
    const entry = /^(\w+:)?(?:url|sitemap)$/.exec(name);
    if (entry) this.locationName = `${entry[1] ?? ''}loc`;
    this.location = name === this.locationName ? '' : undefined;
  }

  ontext(start: number, end: number): void {
    if (this.location !== undefined) this.location += decodeXML(this.xml.slice(start, end));
  }

  oncdata(start: number, end: number, endOffset: number): void {
    if (this.location !== undefined) this.location += this.xml.slice(start, end - endOffset);
  }

  onclosetag(): void {
    if (this.location === undefined) return;
    this.onLocation(this.location.trim());
    this.location = undefined;
    this.locationName = '';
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
