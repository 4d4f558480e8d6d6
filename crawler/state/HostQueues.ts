import type { CrawlDatabase } from './CrawlDatabase.js';

const BUFFER_ENTRIES = 64;
const MAX_PRIORITY = 9999;

export interface FrontierEntry {
  queueKey: string;
  /** The key of the URL's state. */
  key: string;
}

/** The head of one host's queue. All committed entries before `cursor` are in the buffer, or were taken. */
interface HostBuffer {
  entries: FrontierEntry[];
  cursor: string;
  exhausted: boolean;
  loading: boolean;
  /** The first of the keys that were committed since the buffer was last put right. */
  newest?: string;
}

const hostPrefix = (host: string): string => `queue:${host} `;

/** Revisits of stored pages sort first, since the page limit never holds them up. */
export const isRevisit = (queueKey: string): boolean => queueKey[queueKey.indexOf(' ') + 1] === '0';

/** The heads of the frontier's queues, which are ordered by priority and serial. Entries can be taken once they are committed. */
export class HostQueues {
  /** Called when a host may have entries to take again. */
  onEntries: (host: string) => void = () => {};
  onError: (error: unknown) => void = () => {};
  private readonly buffers = new Map<string, HostBuffer>();
  private readonly taken = new Set<string>();
  private firstAdded = new Map<string, string>();
  private serial = 0;

  constructor(private readonly database: CrawlDatabase) {}

  /** New entries get higher serials than this. */
  countOnFrom(serial: number): void {
    this.serial = Math.max(this.serial, serial);
  }

  /** For a host that another crawler gets. */
  forget(host: string): void {
    this.buffers.delete(host);
  }

  /** Lower priorities come first. */
  add(host: string, key: string, priority: number, revisit: boolean): string {
    const order =
      String(Math.min(priority, MAX_PRIORITY)).padStart(4, '0') + (++this.serial).toString(36).padStart(9, '0');
    const queueKey = hostPrefix(host) + (revisit ? '0' : '1') + order;
    this.database.put(queueKey, key);
    this.database.put('serial', this.serial);
    this.firstAdded.set(host, earlier(this.firstAdded.get(host), queueKey));
    return queueKey;
  }

  remove(queueKey: string): void {
    this.database.delete(queueKey);
    this.taken.delete(queueKey);
  }

  /** The host's next entry, left in place. Undefined means that `onEntries` will say when there is one. */
  peek(host: string): FrontierEntry | undefined {
    let buffer = this.buffers.get(host);
    if (!buffer)
      this.buffers.set(host, (buffer = { entries: [], cursor: hostPrefix(host), exhausted: false, loading: false }));
    const { entries } = buffer;
    while (entries.length > 0 && !this.isAvailable(entries[0].queueKey)) entries.shift();
    if (entries.length < BUFFER_ENTRIES / 2 && !buffer.exhausted && !buffer.loading)
      this.load(host, buffer).catch(this.onError);
    return entries[0];
  }

  isLoading(host: string): boolean {
    return this.buffers.get(host)?.loading === true;
  }

  /** The entry stays in the frontier until it is removed, so a crash cannot lose it. */
  take({ queueKey }: FrontierEntry): void {
    this.taken.add(queueKey);
  }

  /** Call it as a commit begins, and call what it returns when that commit is done. */
  prepareCommit(): () => void {
    const added = this.firstAdded;
    this.firstAdded = new Map();
    return () => {
      for (const [host, queueKey] of added) {
        const buffer = this.buffers.get(host);
        if (buffer) {
          buffer.newest = earlier(buffer.newest, queueKey);
          if (!buffer.loading) rewind(buffer);
        }
        this.onEntries(host);
      }
    };
  }

  private isAvailable(queueKey: string): boolean {
    return !this.taken.has(queueKey) && this.database.get(queueKey) !== undefined;
  }

  private async load(host: string, buffer: HostBuffer): Promise<void> {
    buffer.loading = true;
    const loaded = await this.database.queued(hostPrefix(host), buffer.cursor, BUFFER_ENTRIES);
    buffer.loading = false;
    buffer.entries.push(...loaded.map(([queueKey, key]) => ({ queueKey, key })));
    buffer.exhausted = loaded.length < BUFFER_ENTRIES;
    if (loaded.length > 0) buffer.cursor = `${loaded[loaded.length - 1][0]}\0`;
    rewind(buffer);
    this.onEntries(host);
  }
}

function earlier(a: string | undefined, b: string): string {
  return a !== undefined && a < b ? a : b;
}

/** Makes a buffer read again from where new entries have come in. */
function rewind(buffer: HostBuffer): void {
  const { newest } = buffer;
  if (newest === undefined) return;
  buffer.entries = buffer.entries.filter(({ queueKey }) => queueKey < newest);
  buffer.cursor = earlier(buffer.cursor, newest);
  buffer.exhausted = false;
  buffer.newest = undefined;
}
