import type { Mirror } from '../platform/urls/Mirror.js';
import type { PageFlags } from './flags.js';

export type LineNote = [line: number, text: string];

/** The searchable text of a page. */
export interface PageContent {
  title: string;
  description: string;
  /** The declared language tag in lower case, such as `pt-br`, or the empty string. */
  language: string;
  /** The body: one block (paragraph, cell, heading) a line, with single spaces inside. */
  text: string;
  /** The numbers, from 0, of the lines of `text` that are headings. */
  headings: number[];
  /** The lines that look like menus, footers, banners and comments. */
  boilerplate: number[];
  /** The lines that a fragment leads to, each with its fragment. */
  anchors: LineNote[];
  /** The terms that lines define (`dfn`, or `dt` with an id). */
  definitions: LineNote[];
  /** The words that lines stress or begin with as code. */
  emphasis: LineNote[];
  /** The owner's selectors told content from boilerplate, so nothing is left to guess. */
  isOwnerChosen?: boolean;
}

/** All links from one page to one address. */
export interface Link {
  /** A clean URL. */
  url: string;
  /** The distinct texts of those links, one a line. */
  text: string;
}

export interface ParsedPage {
  content: PageContent;
  /** Without links to the page itself and links marked nofollow. */
  links: Link[];
}

/** What is needed, beside its bytes, to parse a page again. */
export interface PageOrigin {
  /** The clean URL that the page is listed under. */
  url: string;
  /** The WHATWG name of the encoding of its bytes. */
  encoding: string;
  /** Set when it came from a staging server. */
  mirror?: Mirror;
  /** Set when its HTTP headers said not to follow its links. */
  nofollow?: boolean;
}

/** The facts about a stored page that can be read without unpacking it. */
export interface PageHeader extends PageOrigin, Partial<PageFlags> {
  /** Milliseconds since 1970. */
  fetchedAt: number;
  /** The version of the extractor that made the parsed form. */
  extractor: number;
}
