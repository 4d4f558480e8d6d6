import { percentEncodeAfterEncoding } from '../whatwgEncoding.js';
import { type Mirror, toListedUrl } from './Mirror.js';
import { cleanPageUrl, parseWebUrl, withoutSessionId } from './normalise.js';
import { ResolvedLinks } from './ResolvedLinks.js';
import { routeOf } from './routes.js';

const NON_ASCII = /[\u0080-\uffff]/;
const UNICODE_ENCODING = /^(?:utf-|replacement)/i;
const QUERY_ESCAPES = ' "#\'<>';
// Nothing in such a link needs escaping or cleaning, and no dot segment follows the leading ones.
const PLAIN_LINK = /^(?:\.\.\/)*(?:[\w~-][\w.~-]*\/)*(?:[\w~-][\w.~-]*)?$|^(?:\/[\w~-][\w.~-]*)+\/?$/;

// What such a link leads to depends on nothing of its page but the folder.
const PATH_OR_WHOLE_URL = /^(?:https?:\/\/|[\w./][\w./%-]*(?:$|\?))[!-~]*$/;

const recent = new ResolvedLinks();

/** Turns the links of one page into clean URLs, as a browser would read them. */
export class LinkResolver {
  private readonly origin: string;
  private readonly writtenFolder: string;
  private readonly folder: string;
  private readonly inFolder: ReadonlyMap<string, string>;
  /** The others, by address without a fragment. A page links to many places in the same few others. */
  private readonly resolved = new Map<string, string | undefined>();

  constructor(
    private readonly base: URL,
    private readonly encoding: string,
    private readonly mirror?: Mirror,
  ) {
    this.origin = base.origin;
    const { pathname } = base;
    const path = pathname.slice(0, pathname.lastIndexOf('/') + 1);
    this.writtenFolder = this.origin + path;
    this.folder = this.origin + withoutSessionId(path);
    this.inFolder = recent.inFolder(this.writtenFolder);
  }

  resolve(href: string): string | undefined {
    const fragmentStart = href.indexOf('#');
    const address = fragmentStart < 0 || routeOf(href) !== '' ? href : href.slice(0, fragmentStart);
    const recalled = this.inFolder.get(address);
    if (recalled !== undefined) return toListedUrl(recalled, this.mirror);
    const known = this.resolved.get(address);
    if (known !== undefined) return known;
    const isPlain = address !== '' && PLAIN_LINK.test(address);
    const url = isPlain ? this.joinPlain(address) : this.parse(href);
    // The parser drops tabs and line breaks, which can make a route of a fragment. That is no part of the address.
    if (address !== href && url?.includes('#')) return toListedUrl(url, this.mirror);
    if (url && (isPlain || PATH_OR_WHOLE_URL.test(address)))
      return toListedUrl(recent.add(this.writtenFolder, address, url), this.mirror);
    const listed = url && toListedUrl(url, this.mirror);
    // A space at the end of an address counts only if a fragment follows.
    if (address.trimEnd() === address) this.resolved.set(address, listed);
    return listed;
  }

  /** Most links are plain, and joining them is several times faster than the URL parser. */
  private joinPlain(address: string): string {
    if (address.startsWith('/')) return this.origin + address;
    let folderEnd = this.folder.length;
    let start = 0;
    for (; address.startsWith('../', start); start += 3) {
      if (folderEnd > this.origin.length + 1) folderEnd = this.folder.lastIndexOf('/', folderEnd - 2) + 1;
    }
    return this.folder.slice(0, folderEnd) + address.slice(start);
  }

  private parse(href: string): string | undefined {
    const url = parseWebUrl(this.encodeQuery(href), this.base.href);
    return url && cleanPageUrl(url);
  }

  /** A path is always sent as UTF-8, but a query in the encoding of its page. */
  private encodeQuery(href: string): string {
    if (!NON_ASCII.test(href) || UNICODE_ENCODING.test(this.encoding)) return href;
    return href
      .trim()
      .replace(/[\t\n\r]/g, '')
      .replace(
        /^([^?#]*\?)([^#]*)/,
        (_, path: string, query: string) => path + percentEncodeAfterEncoding(this.encoding, query, QUERY_ESCAPES),
      );
  }
}
