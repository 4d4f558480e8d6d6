import { encodeDocument } from '../document/documentCodec.js';
import type { PageHeader } from '../document/Page.js';
import { normalizeEncoding } from '../platform/whatwgEncoding.js';
import type { DeclaredType, Extractor } from './Extractor.js';
import { type ContentSelectors, selectorsFor } from '../platform/ContentSelectors.js';

export type Identification = { extractor: Extractor; encoding: string } | { mismatch: string };

/** Servers send these for a file whose type they do not know, or know only by its family. */
const GENERIC_TYPE =
  /^(?:(?:application|binary)\/(?:x-)?(?:octet-?stream|binary|(?:force-)?download|zip(?:-compressed)?)|application\/(?:msword|vnd\.ms-(?:excel|powerpoint)))$/;
const PLAIN_TEXT = 'text/plain';
/** The names of files that are not worth fetching to look at their bytes. */
const OTHER_FILE =
  /\.(?:zip|[tx]?gz|bz2|xz|zst|7z|rar|tar|[jw]ar|whl|apk|deb|rpm|dmg|pkg|exe|msi|dll|so|iso|img|wasm|png|jpe?g|gif|webp|avif|ico|tiff?|psd|mp[34]|m4[av]|mkv|ogg|wav|flac|webm|avi|mov|woff2?|[to]tf|eot|css|m?js|map|doc|xls|ppt)$/i;

/** Finds the extractor for a response or a stored page. */
export class ExtractorRegistry {
  /** Changes with the version of any extractor. */
  readonly fingerprint: string;

  constructor(private readonly extractors: readonly Extractor[]) {
    this.fingerprint = extractors.map(({ type, version }) => `${type}:${version}`).join();
  }

  forMediaType(mediaType: string): Extractor | undefined {
    return this.extractors.find(({ mediaTypes }) => mediaTypes.includes(mediaType));
  }

  forFile(name: string): Extractor | undefined {
    const lowerCase = name.toLowerCase();
    return this.extractors.find(({ fileExtensions }) => fileExtensions.some((end) => lowerCase.endsWith(end)));
  }

  forPage({ type = 'html' }: Pick<PageHeader, 'type'>): Extractor | undefined {
    return this.extractors.find((extractor) => extractor.type === type);
  }

  /** What a response holds, as far as its head tells: `any` if only the bytes can, and undefined if nothing reads it. */
  expected({ mediaType, fileName = '' }: DeclaredType): Extractor | 'any' | undefined {
    const isGeneric = mediaType === undefined || GENERIC_TYPE.test(mediaType);
    if (!isGeneric && mediaType !== PLAIN_TEXT) return this.forMediaType(mediaType);
    const named = this.forFile(fileName);
    const document = named?.group === 'html' ? undefined : named;
    if (mediaType === undefined) return document ?? 'any';
    if (isGeneric) return document ?? (OTHER_FILE.test(fileName) ? undefined : 'any');
    return document ?? this.forMediaType(mediaType);
  }

  /** A format's signature counts first, then the media type and, where that is generic, the name and the text. */
  identify(bytes: Uint8Array, declared: DeclaredType): Identification {
    const { mediaType, charset } = declared;
    const signed = this.extractors.find((extractor) => extractor.hasSignature?.(bytes));
    if (signed) return { extractor: signed, encoding: 'UTF-8' };
    let firstMismatch;
    for (const extractor of this.candidates(declared)) {
      const encoding = extractor.encodingOf?.(bytes, declared) ?? normalizeEncoding(charset ?? '') ?? 'UTF-8';
      const mismatch = extractor.mismatch?.(bytes, encoding, mediaType !== undefined);
      if (mismatch === undefined) return { extractor, encoding };
      firstMismatch ??= mismatch;
    }
    return { mismatch: firstMismatch ?? `it is ${mediaType ?? 'of no known type'}` };
  }

  /** Whether extracting a stored page again would give another document than its parsed form. */
  isOutdated(header: PageHeader, selectors: ContentSelectors): boolean {
    const extractor = this.forPage(header);
    if (!extractor || header.rawIsText) return false;
    if (extractor.version !== header.extractor) return true;
    const { keep, drop, fields } = selectorsFor(selectors, header.url);
    return extractor.takesSelectors === true && (keep.length + drop.length > 0 || fields !== undefined);
  }

  /** The parsed form that an outdated page would get today. Throws PageRefusedError if it would be refused. */
  async extractAgain(header: PageHeader, raw: Uint8Array, selectors: ContentSelectors): Promise<Uint8Array> {
    return encodeDocument(await (this.forPage(header) as Extractor).extract(raw, header, selectors));
  }

  private candidates(declared: DeclaredType): Extractor[] {
    const expected = this.expected(declared);
    const html = declared.mediaType === undefined ? this.forPage({}) : undefined;
    // Keys, logs and source code are text too, so a name such as README must vouch for it.
    const text = /\.\w+$/.test(declared.fileName ?? '') ? undefined : this.forMediaType(PLAIN_TEXT);
    return [html, expected === 'any' ? text : expected].filter((extractor) => extractor !== undefined);
  }
}
