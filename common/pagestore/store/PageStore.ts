/** The page store seam: the page log in a data folder, and MySQL in a cluster. Both are fed by the page topic. */
import type { LogDamage } from '../log/PageLogReader.js';
import type { AliasEntry, OutcomeEntry, PageEntry, PageRecord } from '../records.js';
import type { PageHeader } from '../../document/Page.js';

/** What the store says of one URL now. */
export interface UrlHistory {
  page?: { header: PageHeader; sequence: number };
  /** The key that it is an alias of. */
  target?: string;
  /** Set if it came after the page or alias. */
  outcome?: OutcomeEntry;
  /** The page or sitemap that led to it. */
  from?: string;
}

/** One record of a URL. */
export interface RecordName {
  key: string;
  sequence: number;
}

export interface IncomingLink {
  /** The key that it leads to. */
  target: string;
  /** Of the page that has it. */
  url: string;
  text: string;
}

export interface PageStore {
  /** The current version of a page is kept, and the one before until a refresh has reviewed the change. */
  page(name: RecordName): Promise<PageRecord | undefined>;
  /** Keys that it has never heard of are left out. */
  histories(keys: readonly string[]): Promise<Map<string, UrlHistory>>;
  /** Of every URL, in no promised order. */
  allHistories(): AsyncIterable<[key: string, history: UrlHistory]>;
  /** The links that the current pages have to these keys. */
  linksTo(keys: ReadonlySet<string>): AsyncIterable<IncomingLink>;
  /** The page or alias that each URL now is, once each. */
  current(
    onDamage?: (damage: LogDamage) => void,
  ): AsyncIterable<PageEntry | AliasEntry> | Iterable<PageEntry | AliasEntry>;
  /** The keys of those current records that it should have, but has not. */
  lacking(names: readonly RecordName[]): Promise<Set<string>>;
  bytes(): Promise<number>;
}
