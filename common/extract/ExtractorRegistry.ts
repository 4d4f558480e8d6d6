import { encodeDocument } from '../document/documentCodec.js';
import type { PageHeader } from '../document/Page.js';
import { normalizeEncoding } from '../platform/whatwgEncoding.js';
import type { DeclaredType, Extractor } from './Extractor.js';
import { type ContentSelectors, selectorsFor } from '../platform/ContentSelectors.js';

export type Identification = { extractor: Extractor; encoding: string } | { mismatch: string };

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

  forPage({ type = 'html' }: PageHeader): Extractor | undefined {
    return this.extractors.find((extractor) => extractor.type === type);
  }

  /** By the media type or, where there is none, by the bytes. */
  identify(bytes: Uint8Array, declared: DeclaredType): Identification {
    const { mediaType, charset } = declared;
    let firstMismatch;
    for (const extractor of this.extractors) {
      if (mediaType === undefined ? !extractor.mismatch : !extractor.mediaTypes.includes(mediaType)) continue;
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
    if (!extractor) return false;
    if (extractor.version !== header.extractor) return true;
    const { keep, drop, fields } = selectorsFor(selectors, header.url);
    return extractor.takesSelectors === true && (keep.length + drop.length > 0 || fields !== undefined);
  }

  /** The parsed form that an outdated page would get today. Throws PageRefusedError if it would be refused. */
  async extractAgain(header: PageHeader, raw: Uint8Array, selectors: ContentSelectors): Promise<Uint8Array> {
    return encodeDocument(await (this.forPage(header) as Extractor).extract(raw, header, selectors));
  }
}
