import type { Blocks } from './Blocks.js';
import { clip, tidy } from './whitespace.js';

const MAX_TITLE_LENGTH = 500;
const MAX_DESCRIPTION_LENGTH = 2000;
const LANGUAGE_TAG = /^[a-z]{2,3}(?:-[a-z0-9]{2,8}){0,3}\b/;

/** What parts the name of a page from that of its site. */
export const TITLE_DIVIDER = / [-–—|·»] /;

/** What a document says of itself. */
export interface DocumentMetadata {
  /** The name of its extractor, such as `html`. */
  type: string;
  title: string;
  description: string;
  /** The declared language tag in lower case, such as `pt-br`, or the empty string. */
  language: string;
  /** Of its publication, in milliseconds since 1970, with the writer's own clock taken for UTC. */
  date?: number;
  /** Of its last change, in the same way. */
  modified?: number;
  /** Short values by name, such as `author`, for keyword fields to take. */
  keywords: Partial<Record<string, string[]>>;
}

/** All links from one document to one address. */
export interface Link {
  /** A clean URL. */
  url: string;
  /** The distinct texts of those links, one a line. */
  text: string;
}

/** What every extractor makes of its bytes. Nothing after the extractor depends on the media type. */
export interface ParsedDocument extends DocumentMetadata {
  blocks: Blocks;
  /** Without links to the document itself and links marked nofollow. */
  links: Link[];
}

/** Fills in what is missing, and makes each text one line of a bounded length. */
export function tidyMetadata(found: Partial<DocumentMetadata> & { type: string }): DocumentMetadata {
  const { type, title = '', description = '', language = '', date, modified, keywords = {} } = found;
  return {
    type,
    title: clip(tidy(title), MAX_TITLE_LENGTH),
    description: clip(tidy(description), MAX_DESCRIPTION_LENGTH),
    language: LANGUAGE_TAG.exec(language.trim().toLowerCase().replaceAll('_', '-'))?.[0] ?? '',
    date,
    modified,
    keywords: Object.fromEntries(
      Object.entries(keywords).map(([name, values]) => [name, values?.map(tidy).filter(Boolean)]),
    ),
  };
}
