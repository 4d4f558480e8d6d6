import { hostOf, type LogEntry, type UrlStatus } from '../../common/index.js';
import type { StateStore } from './StateStore.js';
import type { CrawlDatabase } from './CrawlDatabase.js';
import type { HostQueues } from './HostQueues.js';
import type { Tallies } from './Tallies.js';
import { changed, type StoredPage, type UrlState } from './UrlState.js';

const REMEMBERED_KEYS = 1000;

export const STATE_PREFIX = 'url:';
/** Marks the URLs that the next run tries again. */
export const RETRY_PREFIX = 'retry:';
/** Under it is the key of the URL that a content is stored under. */
export const ownerKey = (hash: string): string => `content:${hash}`;
export const copiesPrefix = (hash: string): string => `copy:${hash} `;

export interface Owner {
  key: string;
  state: UrlState;
  page: StoredPage;
}

const isRetried = (state?: UrlState): boolean => state?.status === 'failed' || state?.status === 'blocked';

/** The state of every URL. Each change goes through here, which keeps queues, tallies and page topic in step with it. */
export class UrlTable {
  /** Told of each URL that gets a status, also when it had the same one before. */
  onSettled: (state: UrlState) => void = () => {};
  private readonly stateKeys = new Map<string, string>();

  constructor(
    private readonly database: CrawlDatabase,
    private readonly queues: HostQueues,
    private readonly tallies: Tallies,
    private readonly log: Pick<StateStore, 'append'>,
  ) {}

  get(key: string): UrlState | undefined {
    return this.database.get<UrlState>(this.stateKey(key));
  }

  /** The other URL that this content is stored under. */
  ownerOf(hash: string, exceptKey?: string): Owner | undefined {
    const key = this.database.get<string>(ownerKey(hash));
    const state = key === undefined || key === exceptKey ? undefined : this.get(key);
    return key !== undefined && state?.page?.hash === hash ? { key, state, page: state.page } : undefined;
  }

  /** The state at the end of a chain of aliases; undefined if the chain is a loop, or leads back to `cameFrom`. */
  resolve(key: string, cameFrom?: string): { key: string; state?: UrlState } | undefined {
    for (const seen = new Set([cameFrom]); !seen.has(key);) {
      seen.add(key);
      const state = this.get(key);
      if (state?.target === undefined) return { key, state };
      key = state.target;
    }
    return undefined;
  }

  /** Changes a state without telling the log. */
  save(key: string, state: UrlState): UrlState {
    const previous = this.get(key);
    if (previous) this.tallies.count(key, previous, -1);
    this.tallies.count(key, state, 1);
    if (previous?.queued && previous.queued !== state.queued) this.queues.remove(previous.queued);
    if (isRetried(state)) this.database.put(RETRY_PREFIX + key, true);
    else if (isRetried(previous)) this.database.delete(RETRY_PREFIX + key);
    this.database.put(this.stateKey(key), state);
    return state;
  }

  /** Queues a URL, or moves it in the queue. */
  enqueue(key: string, state: UrlState, priority: number): void {
    // Neither takes up room, so no limit on pages holds it back.
    const isRevisit = state.page !== undefined || state.status === 'sitemap';
    const queued = this.queues.add(hostOf(state.url), key, priority, isRevisit);
    this.save(key, this.withOutcome(key, changed(state, { queued })));
  }

  /** Takes a URL out of the queue with the given status. */
  settle(key: string, state: UrlState, status: UrlStatus, detail?: string): UrlState {
    const settled = this.save(key, this.withOutcome(key, changed(state, { status, detail, queued: undefined })));
    this.onSettled(settled);
    return settled;
  }

  /** Logs a page, alias or deletion, and gives the state that knows of it. The caller settles that state. */
  withEntry(state: UrlState, entry: LogEntry): UrlState & { entrySequence: number } {
    return changed(state, { entrySequence: this.log.append(entry), outcomeSequence: undefined });
  }

  /** A visit needs its key a dozen times, and a string that is joined anew has to be hashed anew. */
  private stateKey(key: string): string {
    let stateKey = this.stateKeys.get(key);
    if (stateKey !== undefined) return stateKey;
    if (this.stateKeys.size >= REMEMBERED_KEYS) this.stateKeys.clear();
    this.stateKeys.set(key, (stateKey = STATE_PREFIX + key));
    return stateKey;
  }

  /** The log hears only of changes, so that it does not grow when nothing happens. */
  private withOutcome(key: string, state: UrlState): UrlState {
    const previous = this.get(key);
    const { status, detail, from, outcomeSequence } = state;
    const isTold =
      outcomeSequence === undefined ? status === 'stored' : previous?.status === status && previous.detail === detail;
    if (isTold) return state;
    return changed(state, {
      outcomeSequence: this.log.append({ kind: 'outcome', key, status, detail, from, at: Date.now() }),
    });
  }
}
