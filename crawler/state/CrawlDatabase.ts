import type { Commit, StateStore } from './StateStore.js';

const REMEMBERED_READS = 2000;

/**
 * The state store behind a layer of uncommitted changes, so that the crawler decides synchronously and commits in batches.
 * Values are JSON, and must not be changed once they are put.
 */
export class CrawlDatabase {
  private changes = new Map<string, unknown>();
  private committing = new Map<string, unknown>();
  /** Committed values, and missing ones, that were read lately. A visit asks for each of its keys several times. */
  private reads = new Map<string, unknown>();
  /** Rises whenever what was read may have gone out of date. */
  private revision = 0;

  constructor(private readonly stateStore: StateStore) {}

  get uncommittedChanges(): number {
    return this.changes.size;
  }

  get<Value>(key: string): Value | undefined {
    if (this.changes.has(key)) return this.changes.get(key) as Value | undefined;
    return this.committing.has(key) ? (this.committing.get(key) as Value | undefined) : this.getCommitted(key);
  }

  getCommitted<Value>(key: string): Value | undefined {
    if (this.reads.has(key)) return this.reads.get(key) as Value | undefined;
    const json = this.stateStore.get(key);
    const value = json === undefined ? undefined : (JSON.parse(json) as Value);
    this.remember(key, value);
    return value;
  }

  /** For when other crawlers may have changed something. */
  forgetReads(): void {
    this.reads = new Map();
    this.revision++;
  }

  put(key: string, value: unknown): void {
    this.changes.set(key, value);
  }

  delete(key: string): void {
    this.changes.set(key, undefined);
  }

  /** Takes the changes made so far, and writes them durably, all or none. */
  async commit(extras: Omit<Commit, 'changes'>): Promise<void> {
    const changes = (this.committing = this.changes);
    this.changes = new Map();
    await this.stateStore.commit({ changes, ...extras });
    for (const key of changes.keys()) this.reads.delete(key);
    this.committing = new Map();
    this.revision++;
  }

  /** Committed entries of one host's queue, from the key `first` on. */
  async queued(prefix: string, first: string, limit: number): Promise<[string, string][]> {
    const { revision } = this;
    const stored = await this.stateStore.queued(prefix, first, limit);
    const entries = stored.map(([key, json]): [string, string] => [key, JSON.parse(json) as string]);
    // Before an entry is taken, it is asked whether it is still there.
    if (revision === this.revision) for (const [key, value] of entries) this.remember(key, value);
    return entries;
  }

  /** All committed entries with the prefix, in chunks, and with the prefix cut from their keys. */
  async *scan<Value>(prefix: string): AsyncGenerator<[string, Value][]> {
    for await (const entries of this.stateStore.scan(prefix))
      yield entries.map(([key, json]) => [key.slice(prefix.length), JSON.parse(json) as Value]);
  }

  private remember(key: string, value: unknown): void {
    if (this.reads.size >= REMEMBERED_READS) this.reads = new Map();
    this.reads.set(key, value);
  }
}
