import type { Mirror } from '../platform/urls/Mirror.js';
import type { PageFlags } from './flags.js';

/** What is needed, beside its bytes, to parse a page again. */
export interface PageOrigin {
  /** The clean URL that the page is listed under. */
  url: string;
  /** The WHATWG name of the encoding of its bytes. */
  encoding: string;
  /** Set when it came from a staging server. */
  mirror?: Mirror;
  /** Set when its HTTP headers, or the owner's rules, said not to follow its links. */
  nofollow?: boolean;
  /** Set when its HTTP headers gave a file a name. */
  fileName?: string;
  /** Set when the owner's settings overrule a `nofollow` in its robots meta tag. */
  ignoresNofollow?: boolean;
}

/** The facts about a stored page that can be read without unpacking it. */
export interface PageHeader extends PageOrigin, Partial<PageFlags> {
  /** Milliseconds since 1970. */
  fetchedAt: number;
  /** Of its publication, as a feed gave it. Only a page with no date of its own has one. */
  feedDate?: number;
  /** That of its extractor. A page without one is HTML. */
  type?: string;
  /** The version of the extractor that made the parsed form. */
  extractor: number;
  /** Set when only a file's text is stored in place of its bytes, which show a login's secret. */
  rawIsText?: boolean;
}
