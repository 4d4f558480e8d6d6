import type { PageHeader } from '../document/Page.js';
import type { UrlStatus } from '../reports.js';

/** A page, new or changed. */
export interface PageEntry {
  kind: 'page';
  key: string;
  header: PageHeader;
  /** For `decodeDocument`. */
  parsed: Uint8Array;
  /** The bytes as they were served. */
  raw: Uint8Array;
}

/** The URL redirects to, or is a copy of, the URL with the key `target`, which may be an alias itself. */
export interface AliasEntry {
  kind: 'alias';
  key: string;
  target: string;
}

/** The URL is no longer a page or an alias. */
export interface DeletionEntry {
  kind: 'deletion';
  key: string;
  /** The owner removed it, so nothing of it may stay on disk. */
  erase?: boolean;
}

/** What last happened to a URL. It is there to be told to people, and changes no page. */
export interface OutcomeEntry {
  kind: 'outcome';
  key: string;
  status: UrlStatus;
  detail?: string;
  /** The page or sitemap that led to the URL. */
  from?: string;
  /** Milliseconds since 1970. */
  at: number;
}

/** Of the page, alias and deletion entries with one URL key, the last one holds. */
export type LogEntry = PageEntry | AliasEntry | DeletionEntry | OutcomeEntry;

export interface NumberedEntry {
  entry: LogEntry;
  sequence: number;
}

/** Its bytes are unpacked on first use, as views of a much larger buffer. Their lengths are known without that. */
export interface PageRecord extends Readonly<PageEntry> {
  sequence: number;
  parsedLength: number;
  rawLength: number;
}

export type LogRecord = PageRecord | (Exclude<LogEntry, PageEntry> & { sequence: number });
