import { allOver, pairsOf, type RedisClient } from '../../../common/index.js';
import { STATE_PREFIX } from '../UrlTable.js';
import type { StoredEntry } from '../StateStore.js';
import type { BlockingReader } from './BlockingReader.js';
import type { KnownValues, Values } from './KnownValues.js';
import { type Layout, splitAt, URL_KINDS } from './layout.js';
import type { Membership } from './Membership.js';

const SCAN_CHUNK = 1000;
const HOSTS_AT_ONCE = 32;

/** Reads the frontier's keys from Redis. */
export class RedisReader {
  constructor(
    private readonly redis: RedisClient,
    private readonly layout: Layout,
    private readonly known: KnownValues,
    private readonly member: Membership,
    private readonly blocking: BlockingReader,
  ) {}

  /** It cannot throw, as it is called from timers too. After a failure, what its callers make of it is never committed. */
  get(key: string): string | undefined {
    const { host, read, decode } = this.layout.placeOf(key);
    const values = this.known.of(host);
    if (values.has(key) || this.member.failure) return values.get(key);
    try {
      this.member.beatIfDue(this.blocking);
      const reply = this.blocking.call(read);
      values.set(key, decode ? decode(reply as never) : ((reply as string | null) ?? undefined));
    } catch (error) {
      this.member.lose(error as Error);
    }
    return values.get(key);
  }

  async preload(keys: readonly string[]): Promise<void> {
    const byHash = new Map<string, { values: Values; keys: string[]; fields: string[] }>();
    const reads: Promise<void>[] = [];
    for (const key of keys) {
      const { host, read } = this.layout.placeOf(key);
      const [command, hash, field] = read;
      const values = this.known.of(host);
      if (values.has(key)) continue;
      if (command === 'get') reads.push(this.redis.call<string | null>(read).then((json) => note(values, key, json)));
      if (command !== 'hget') continue;
      const group = byHash.get(hash) ?? { values, keys: [], fields: [] };
      byHash.set(hash, group);
      group.keys.push(key);
      group.fields.push(field);
    }
    for (const [hash, group] of byHash) {
      const noteAll = (reply: (string | null)[]): void =>
        reply.forEach((json, at) => note(group.values, group.keys[at], json));
      reads.push(this.redis.call<(string | null)[]>(['hmget', hash, ...group.fields]).then(noteAll));
    }
    await allOver(reads);
  }

  async queued(prefix: string, first: string, limit: number): Promise<StoredEntry[]> {
    const host = splitAt(prefix, ':')[1].trimEnd();
    const values = this.known.of(host);
    // A key with a NUL after it stands for what follows that key, and in Redis the entry's value follows its key.
    const from = `[${first.slice(prefix.length).replace('\0', '!')}`;
    const members = await this.redis.call<string[]>([
      'zrangebylex',
      `${this.layout.host(host)}queue`,
      from,
      '+',
      'limit',
      0,
      limit,
    ]);
    const entries = members.map((member) => entryOf(prefix, member));
    for (const [key, json] of entries) note(values, key, json);
    await this.preload(entries.map(([, json]) => STATE_PREFIX + (JSON.parse(json) as string)));
    return entries;
  }

  async *scan(prefix: string): AsyncGenerator<StoredEntry[], void> {
    const { layout } = this;
    const [kind] = splitAt(prefix, ':');
    if (!URL_KINDS.includes(kind)) return yield* this.scanHashes([layout.placeOf(`${prefix}any`).read[1]], prefix);
    for await (const hosts of this.scanKey('sscan', `${layout.control}hosts:${kind}`, HOSTS_AT_ONCE)) {
      for (let start = 0; start < hosts.length; start += HOSTS_AT_ONCE) {
        const hashes = hosts.slice(start, start + HOSTS_AT_ONCE).map((host) => layout.host(host) + kind);
        yield* this.scanHashes(hashes, prefix);
      }
    }
  }

  /** Side by side, since most hosts have few keys. */
  private async *scanHashes(hashes: string[], prefix: string): AsyncGenerator<StoredEntry[], void> {
    for (let scans = hashes.map((hash) => this.scanKey('hscan', hash, SCAN_CHUNK)); scans.length > 0;) {
      const steps = await allOver(scans.map((scan) => scan.next()));
      scans = scans.filter((_, at) => !steps[at].done);
      const entries = steps.flatMap((step) => (step.done ? [] : pairsOf(step.value)));
      for (let start = 0; start < entries.length; start += SCAN_CHUNK)
        yield entries.slice(start, start + SCAN_CHUNK).map(([name, json]) => [prefix + name, json]);
    }
  }

  private async *scanKey(command: 'sscan' | 'hscan', key: string, count: number): AsyncGenerator<string[], void> {
    let cursor = '0';
    do {
      const [next, items] = await this.redis.call<[string, string[]]>([command, key, cursor, 'count', count]);
      cursor = next;
      yield items;
    } while (cursor !== '0');
  }
}

/** A value that was written meanwhile is newer. */
function note(values: Values, key: string, json: string | null): void {
  if (!values.has(key)) values.set(key, json ?? undefined);
}

function entryOf(prefix: string, member: string): StoredEntry {
  const [order, json] = splitAt(member, ' ');
  return [prefix + order, json];
}
