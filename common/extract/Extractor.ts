import type { ParsedDocument } from '../document/Document.js';
import type { PageOrigin } from '../document/Page.js';
import type { ContentSelectors } from '../platform/ContentSelectors.js';
import type { TypeGroup } from '../platform/settings/typeGroups.js';
import type { RobotsDirectives } from './robotsDirectives.js';

/** What a response says of its body. */
export interface DeclaredType {
  /** Such as `text/html`. Undefined if there is none, or one that says nothing. */
  mediaType?: string;
  charset?: string;
  /** It tells the type where the media type is generic. */
  fileName?: string;
  /** For text that declares none. */
  defaultEncoding?: string;
}

/** What only the crawler needs to know of a document. It is not stored. */
export interface CrawlHints {
  robots: RobotsDirectives;
  /** Addresses that only nofollow links lead to. */
  unfollowed: string[];
  /** It is past the limit on links, and the later ones are left out. */
  hasMoreLinks: boolean;
  canonical?: string;
  /** The RSS and Atom feeds that it names as its own. */
  feeds?: string[];
  /** Where it sends the reader on to. */
  redirect?: string;
  hasScript: boolean;
  hasPasswordField: boolean;
  /** The password field is in a sign-in form that the reader is meant to see. */
  showsSignInForm?: boolean;
}

export interface ExtractedDocument extends ParsedDocument, CrawlHints {}

/** Reads one type of document. It runs in the crawler's parser threads, and in the indexer for outdated pages. */
export interface Extractor {
  /** Such as `html`. It is stored with each page. */
  readonly type: string;
  /** What `--types` calls it. */
  readonly group: TypeGroup;
  /** Raise it when the same bytes give another document. Older pages are then extracted again for the index. */
  readonly version: number;
  /** The usual one first. */
  readonly mediaTypes: readonly string[];
  /** In lower case. They tell the type of a file in a local folder, or with a generic media type. */
  readonly fileExtensions: readonly string[];
  /** The owner's `keep` and `drop` change what it gives. */
  readonly takesSelectors?: boolean;
  /** Whether the bytes are of this binary format, whatever they are declared as. */
  hasSignature?(bytes: Uint8Array): boolean;
  /** A WHATWG label. Without this method, it is the declared charset or else UTF-8. */
  encodingOf?(bytes: Uint8Array, declared: DeclaredType): string;
  /** Why these bytes are not of its type, if they are not. */
  mismatch?(bytes: Uint8Array, encoding: string, isDeclared: boolean): string | undefined;
  /** Throws PageRefusedError for what it cannot read. A heavy library is imported here, on first use. */
  extract(
    bytes: Uint8Array,
    origin: PageOrigin,
    selectors?: ContentSelectors,
  ): ExtractedDocument | Promise<ExtractedDocument>;
}
