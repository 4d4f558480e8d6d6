import type { LogEntry, NumberedEntry, RedisClient } from '../../../common/index.js';
import type { PublishedStatus } from '../PublishedStatus.js';
import type { Commit, StateStore, StoredEntry } from '../StateStore.js';
import type { BlockingReader } from './BlockingReader.js';
import { buildBatch } from './buildBatch.js';
import { KnownValues } from './KnownValues.js';
import type { Layout } from './layout.js';
import type { Membership } from './Membership.js';
import { RedisLeases } from './RedisLeases.js';
import { RedisReader } from './RedisReader.js';
import { writeReport } from './reports.js';

export interface RedisStateStoreParts {
  redis: RedisClient;
  layout: Layout;
  member: Membership;
  blocking: BlockingReader;
  /** Whether the subscribers of the topic keep up. */
  hasRoom: () => Promise<boolean>;
  notify?: (notice: string) => void;
  onClose: () => Promise<void>;
}

/** One crawler's connection to a frontier in Redis. After any failure it can only be closed. */
export class RedisStateStore implements StateStore {
  readonly leases: RedisLeases;
  readonly lostRecords = false;
  private readonly known = new KnownValues();
  private readonly reader: RedisReader;
  private appended: NumberedEntry[] = [];

  constructor(
    private readonly parts: RedisStateStoreParts,
    private sequence: number,
  ) {
    const { redis, layout, member, blocking, hasRoom, notify } = parts;
    this.reader = new RedisReader(redis, layout, this.known, member, blocking);
    this.leases = new RedisLeases(redis, layout, this.known, member, this.reader, hasRoom, notify);
  }

  get(key: string): string | undefined {
    return this.reader.get(key);
  }

  queued(prefix: string, first: string, limit: number): Promise<StoredEntry[]> {
    return this.reader.queued(prefix, first, limit);
  }

  scan(prefix: string): AsyncIterable<StoredEntry[]> {
    return this.reader.scan(prefix);
  }

  append(entry: LogEntry): number {
    const sequence = this.nextSequence();
    this.appended.push({ entry, sequence });
    return sequence;
  }

  async commit(commit: Commit): Promise<void> {
    const { known, appended } = this;
    const { layout, member } = this.parts;
    if (member.failure) throw member.failure;
    this.appended = [];
    const changes = [...commit.changes].map(([key, value]): [string, string | undefined] => [
      key,
      JSON.stringify(value),
    ]);
    const crawler = { id: member.id, isAlone: known.isAlone, holds: (host: string) => known.holds(host) };
    const batch = buildBatch(layout, crawler, this.nextSequence(), changes, commit);
    for (const [key, json] of changes) known.of(layout.placeOf(key).host).set(key, json);
    if (!(await member.journal.commit(batch, appended))) throw member.lose(member.dismissal());
    known.age();
  }

  /** A commit has published its records. */
  show(): Promise<void> {
    return Promise.resolve();
  }

  /** The page store drops what is superseded as it writes. */
  reclaim(): Promise<void> {
    return Promise.resolve();
  }

  tidy(): Promise<void> {
    return Promise.resolve();
  }

  writeStatus({ status }: PublishedStatus): Promise<void> {
    const { redis, layout, member } = this.parts;
    return writeReport(redis, layout, member.id, status);
  }

  async close(): Promise<void> {
    await this.parts.blocking.close();
    await this.parts.onClose();
  }

  /** A host comes to a crawler with the highest number so far, so the numbers of its URLs only rise. */
  private nextSequence(): number {
    return (this.sequence = Math.max(this.sequence, this.leases.sequence) + 1);
  }
}
