/** The state store seam: LevelDB in a data folder, and Redis in a cluster. */
import type { LogEntry, PageStore, RewritePolicy } from '../../common/index.js';
import type { CrawlPlan, SeedChange } from './CrawlPlan.js';
import type { Inbox } from './Inbox.js';
import type { PublishedStatus } from './PublishedStatus.js';
import type { Counts, Tally } from './counts.js';
import type { Message } from './Message.js';

export type StoredEntry = [key: string, json: string];

/** All or none of it comes about, together with the records that were appended before it. */
export interface Commit {
  /** An undefined value deletes its key. */
  changes: ReadonlyMap<string, unknown>;
  /** What a store with several crawlers needs besides, since they all change the total and the plan at once. */
  counts: Counts;
  seedChanges: SeedChange[];
  /** By the host that they are for. */
  messages: ReadonlyMap<string, Message[]>;
  /** By host: how many of its waiting messages the changes carry out. */
  messagesDone: ReadonlyMap<string, number>;
}

/**
 * What a crawl knows, as JSON values under keys that begin with their kind: the queues (`queue:`), the seen set
 * (`url:`), the owner and the copies of each content (`content:`, `copy:`), and so on. It publishes the crawl's
 * records to the page topic, so that neither can be ahead of the other after a crash.
 */
export interface StateStore {
  /** Absent if there is only ever one crawler. */
  readonly leases?: Leases;
  /** Committed records were found missing on opening. */
  readonly lostRecords: boolean;
  /** Reads are of what is committed. This one is synchronous, so that no other visit runs within a decision. */
  get(key: string): string | undefined;
  /** The head of one host's queue, from the key `first` on, in order. */
  queued(prefix: string, first: string, limit: number): Promise<StoredEntry[]>;
  /** In chunks, and in no promised order. The prefix is that of a whole kind, or of the copies of one content. */
  scan(prefix: string): AsyncIterable<StoredEntry[]>;
  /** Gives the record's sequence number, which is higher than that of any earlier record of its URL. */
  append(entry: LogEntry): number;
  /** Calls of this and of the methods below must not overlap. */
  commit(commit: Commit): Promise<void>;
  /** Subscribers get all committed records, from now on at the latest. */
  show(): Promise<void>;
  /** Gives up the records that the policy does not keep, unless the page store does so by itself. */
  reclaim(policy: RewritePolicy): Promise<void>;
  /** For the end of a run. */
  tidy(): Promise<void>;
  writeStatus(status: PublishedStatus): Promise<void>;
  /** What was not committed is dropped. */
  close(): Promise<void>;
}

export interface LeaseRequest {
  /** Each host that is given back, with whether it still has work. */
  released: ReadonlyMap<string, boolean>;
  /** The entries of the last `mail` whose messages are all done. */
  mailRead: ReadonlyMap<string, string>;
  mostHosts: number;
  /** 0 for no limit. */
  maxPages: number;
}

export interface LeaseNews {
  /** No crawler has any work, so this one now holds every host. */
  isAlone: boolean;
  /** The hosts that it has just been lent. */
  leased: Map<string, Tally | undefined>;
  /** Its hosts that may have messages, each with a mark for `mailRead`. */
  mail: Map<string, string>;
  /** How many hosts it should hold. It is 0 while another crawler needs to be alone. */
  share: number;
  /** Hosts with work that nobody holds. */
  waiting: number;
  total: Counts;
  /** How many more pages it may add, so that all crawlers together keep to the limit. */
  allowance: number;
  /** Its share of the pages that are left. It gives back what it has beyond that, and has not begun to fetch. */
  fairAllowance: number;
  /** Set if it has changed. */
  plan?: CrawlPlan;
  /** The highest that any crawler has given to a queue entry. */
  serial: number;
  /** The subscribers of the topic are too far behind. */
  isBackedUp: boolean;
}

/** The right to send a host one request. */
export interface Turn {
  /** The next request waits `intervalMs` from when this one went out, and at least `restMs` from now. */
  end(sentAgoMs: number, intervalMs: number, restMs: number): void;
}

/**
 * How several crawlers share a state store. Only the holder of a host changes its URLs, and the others send it messages.
 * What looks at the whole crawl is done by one crawler that is alone, and holds every host.
 */
export interface Leases {
  /** Other crawlers were at work when this one joined. */
  readonly hasPeers: boolean;
  /** Called when a read has failed, or the hosts were taken away. Every commit then fails, and reads give nothing. */
  onLost: (error: Error) => void;
  /** Resolves to true once all others have given their hosts back, and to false if the signal comes first. */
  beAlone(signal?: AbortSignal): Promise<boolean>;
  /** Ends being alone. `hosts` have work. */
  share(hosts: readonly string[]): Promise<void>;
  /** Call it between commits. */
  poll(request: LeaseRequest, keptAllowance: number): Promise<LeaseNews>;
  /** The oldest first. They stay until a commit has them as done. */
  messagesOf(host: string, limit: number): Promise<Message[]>;
  /** Fetches keys in one go, so that `get` need not wait for each. */
  preload(keys: readonly string[]): Promise<void>;
  /** Any crawler may ask, since redirects lead to hosts that others hold. A number is the time to wait. */
  takeTurn(host: string, intervalMs: number): Promise<Turn | number>;
}

/** Where a crawl is kept: a data folder or a cluster. */
export interface CrawlBackend {
  readonly pages: PageStore;
  /** How `remove` reaches a running crawler, where that has the state store to itself. */
  readonly inbox?: Inbox;
  hasCrawl(): Promise<boolean>;
  /** Throws BusyError if it admits one crawler, and has one. */
  open(): Promise<StateStore>;
  /** Works during a crawl. Undefined before the first. */
  readStatus(): Promise<PublishedStatus | undefined>;
}
