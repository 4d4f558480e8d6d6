/*
 * Where the state store's keys lie in Redis. A script can touch one slot, so all that one crawler changes of a host shares
 * the hash tag of that host, and what the crawlers settle among themselves shares the tag `crawl`. What goes by content
 * lies wherever its name falls. docs/internals/cluster-formats.md lists the keys.
 */
import { hostOf, pairsOf, type RedisClient } from '../../../common/index.js';
import { type Counts, type Tally, totalOf } from '../counts.js';
import { urlKeyOf } from '../UrlState.js';

/** Format 2 has only added to format 1, so that is read as it is. */
export const FORMAT = 2;
/** The kinds that have a hash for each host, by URL key. */
export const URL_KINDS = ['url', 'retry', 'proposal'];

export type Command = [name: string, key: string, ...parameters: string[]];

/** As the client gives the reply to HGETALL. */
type Hash = Record<string, string>;

export interface Place {
  /** Only the holder of this host may write it. */
  host?: string;
  /** It lies with the control keys. */
  isControl?: boolean;
  read: Command;
  /** From the reply to the value's JSON, where that is not the reply itself. */
  decode?: (reply: never) => string | undefined;
  /** An undefined value deletes. */
  write(json: string | undefined, isAlone: boolean): Command[];
}

export class Layout {
  readonly control: string;

  constructor(private readonly redis: Pick<RedisClient, 'base' | 'clusterName'>) {
    this.control = redis.base('crawl');
  }

  /** A host's name may hold braces. */
  host(host: string): string {
    return this.redis.base(`host ${host.replace(/[{}]/g, encodeURIComponent)}`);
  }

  crawler(id: string): string {
    return this.redis.base(`crawler ${id}`);
  }

  loose(key: string): string {
    return `${this.redis.clusterName}:${key}`;
  }

  placeOf(key: string): Place {
    const { control } = this;
    const [kind, name] = splitAt(key, ':');
    if (URL_KINDS.includes(kind)) {
      const host = hostOf(urlKeyOf(name));
      return { host, ...field(this.host(host) + kind, name) };
    }
    switch (kind) {
      case 'queue':
        return this.queueEntry(...splitAt(name, ' '));
      case 'pace':
        return { host: name, ...field(`${this.host(name)}own`, kind) };
      case 'family': {
        const [host, family] = splitAt(name, ' ');
        return { host, ...field(this.host(host) + kind, family) };
      }
      case 'content':
      case 'trap':
        return {
          read: ['get', this.loose(key)],
          write: (json) => [json ? ['set', this.loose(key), json] : ['del', this.loose(key)]],
        };
      case 'copy': {
        const [content, copy] = splitAt(key, ' ');
        return field(this.loose(content), copy);
      }
      case 'orphan':
        return { isControl: true, ...field(control + kind, name) };
      case 'tally':
        return { isControl: true, ...(key === kind ? this.total() : this.tally(name)) };
      default:
        return { isControl: true, ...this.singleton(key) };
    }
  }

  /** All scores are 0, so the entries sort by their text. */
  private queueEntry(host: string, order: string): Place {
    const queue = `${this.host(host)}queue`;
    const range = [`[${order} `, `(${order}!`];
    return {
      host,
      read: ['zrangebylex', queue, ...range],
      decode: ([entry]: string[]) => entry?.slice(order.length + 1),
      write: (json) => [json ? ['zadd', queue, '0', `${order} ${json}`] : ['zremrangebylex', queue, ...range]],
    };
  }

  /** It is changed by the counts of a commit. */
  private total(): Place {
    return {
      read: ['hgetall', `${this.control}total`],
      decode: (reply: Hash) => JSON.stringify(totalOf(readCounts(Object.entries(reply).flat()))),
      write: () => [],
    };
  }

  private tally(host: string): Place {
    const { read, write } = field(`${this.control}tally`, host);
    const sizeOf = ({ pages, queued }: Tally): string => String(pages + (queued > 0 ? 0.5 : 0));
    return {
      read,
      write: (json = '{}') => [
        ...write(json),
        ['zadd', `${this.control}sizes`, sizeOf(JSON.parse(json) as Tally), host],
      ],
    };
  }

  private singleton(key: string): Place {
    const [values, chores, counters] = ['values', 'chores', 'counters'].map((name) => this.control + name);
    switch (key) {
      case 'serial':
        return { read: ['zscore', counters, key], write: (json = '0') => [['zadd', counters, 'gt', json, key]] };
      case 'plan':
        // Among several crawlers it is changed by the seed changes of a commit.
        return {
          read: ['hget', values, key],
          write: (json = '', isAlone) =>
            isAlone
              ? [
                  ['hset', values, key, json],
                  ['hincrby', values, 'plan-version', '1'],
                ]
              : [],
        };
      case 'chores':
        // Any crawler can add a chore, and only one that is alone can end it.
        return {
          read: ['hgetall', chores],
          decode: (reply: Hash) =>
            `{${Object.entries(reply)
              .map(([name, json]) => `"${name}":${json}`)
              .join()}}`,
          write: (json = '{}', isAlone) => [
            ...(isAlone ? [['del', chores] satisfies Command] : []),
            ...Object.entries(JSON.parse(json) as object).map(([name, value]): Command => [
              'hset',
              chores,
              name,
              JSON.stringify(value),
            ]),
          ],
        };
      default:
        return field(values, key);
    }
  }
}

function field(hash: string, name: string): { read: Command; write: (json: string | undefined) => Command[] } {
  return { read: ['hget', hash, name], write: (json) => [json ? ['hset', hash, name, json] : ['hdel', hash, name]] };
}

export function splitAt(text: string, divider: string): [string, string] {
  const at = text.indexOf(divider);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + 1)];
}

export function readCounts(reply: string[]): Counts {
  return Object.fromEntries(pairsOf(reply).map(([name, count]) => [name, Number(count)]));
}
