import { hash } from 'node:crypto';
import type { Cluster, Redis, RedisOptions } from 'ioredis';
import { errorMessage, InputError } from '../errors.js';
import { Reconnecting } from './Reconnecting.js';
import { CONNECT_TIMEOUT_MS, loadClient, type ServiceAddress } from './ServiceAddress.js';

export const REDIS_TIMEOUT_MS = 20_000;

export type RedisValue = string | number | Buffer;
export type RedisCommand = [name: string, ...parameters: RedisValue[]];

/** Anything else can lose what Redis has confirmed. */
const DURABLE_SETTINGS = { appendonly: 'yes', appendfsync: 'always', 'maxmemory-policy': 'noeviction' };

/** Lua that runs in one slot. `base` begins the name of every key there, and `now` is Redis's clock in milliseconds. */
export class RedisScript {
  readonly source: string;
  readonly digest: string;

  constructor(body: string) {
    this.source = `local base, time = KEYS[1], redis.call('TIME')\nlocal now = time[1] * 1000 + math.floor(time[2] / 1000)\n${body}`;
    this.digest = hash('sha1', this.source);
  }

  command(base: string, ...parameters: RedisValue[]): RedisCommand {
    return ['eval', this.source, 1, base, ...parameters];
  }
}

/** One Redis, or a Redis Cluster, which it finds out by itself. Methods throw ServiceError. */
export class RedisClient {
  private readonly connection: Reconnecting<Redis | Cluster>;

  constructor(
    readonly address: ServiceAddress,
    readonly clusterName: string,
  ) {
    this.connection = new Reconnecting(
      address,
      () => connect(address),
      (client) => client.disconnect(),
    );
  }

  /** What the names of keys begin with that must lie in one slot. */
  base(tag: string): string {
    return `${this.clusterName}:{${tag}}:`;
  }

  call<Reply>([name, ...parameters]: RedisCommand): Promise<Reply> {
    return this.connection.use((client) => client.call(name, parameters)) as Promise<Reply>;
  }

  readList(key: string): Promise<Buffer[]> {
    return this.connection.use((client) => client.lrangeBuffer(key, 0, -1));
  }

  run<Reply>(script: RedisScript, base: string, parameters: RedisValue[] = []): Promise<Reply> {
    return this.connection.use((client) =>
      client.call('evalsha', [script.digest, 1, base, ...parameters]).catch((error: Error) => {
        if (!error.message.startsWith('NOSCRIPT')) throw error;
        return client.call('eval', [script.source, 1, base, ...parameters]);
      }),
    ) as Promise<Reply>;
  }

  /** Throws InputError if any master could lose keys. Resolves to a warning if it will not show its settings. */
  requireDurability(): Promise<string | undefined> {
    return this.connection.use(async (client) => {
      for (const node of 'nodes' in client ? client.nodes('master') : [client]) {
        for (const [name, wanted] of Object.entries(DURABLE_SETTINGS)) {
          const reply = (await node.call('config', 'get', name).catch(unlessForbidden)) as string[];
          const place = `Redis at ${node.options.host}:${node.options.port}`;
          if (reply.length === 0)
            return `${place} does not show its settings. Make sure that it has ${name} ${wanted}, and the others in docs/cluster.md.`;
          if (reply[1] === wanted) continue;
          const all = Object.entries(DURABLE_SETTINGS).map((setting) => setting.join(' '));
          throw new InputError(
            `${place} has ${name} ${reply[1]}, so it could lose queued URLs. Set ${all.join(', ')}.`,
          );
        }
      }
      return undefined;
    });
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}

/** Hosted services often take the CONFIG command away. */
function unlessForbidden(error: Error): string[] {
  if (/^(?:NOPERM|ERR unknown command)/.test(errorMessage(error))) return [];
  throw error;
}

/** The pairs of a reply such as HGETALL's. */
export function pairsOf(reply: string[]): [string, string][] {
  return Array.from({ length: reply.length / 2 }, (_, at) => [reply[at * 2], reply[at * 2 + 1]]);
}

async function connect({
  hostname: host,
  port,
  username,
  password,
  path,
  tls,
}: ServiceAddress): Promise<Redis | Cluster> {
  const library = loadClient<typeof import('ioredis')>('ioredis');
  const options: RedisOptions = {
    username: username || undefined,
    password: password || undefined,
    // Each node of a Redis Cluster is checked against its own name.
    tls: tls && { ca: tls.ca },
    connectTimeout: CONNECT_TIMEOUT_MS,
    commandTimeout: REDIS_TIMEOUT_MS,
    disconnectTimeout: 0,
    autoResendUnfulfilledCommands: false,
  };
  const single = new library.Redis({ ...options, host, port, lazyConnect: true, retryStrategy: () => null });
  try {
    await opened(single);
    if (!(await single.info('cluster')).includes('cluster_enabled:1')) {
      if (Number(path) > 0) await single.select(path);
      return single;
    }
  } catch (error) {
    single.disconnect();
    throw error;
  }
  single.disconnect();
  const cluster = new library.Cluster([{ host, port }], {
    redisOptions: options,
    lazyConnect: true,
    clusterRetryStrategy: () => null,
    // A command that may have run is not sent again.
    retryDelayOnFailover: 0,
    slotsRefreshTimeout: CONNECT_TIMEOUT_MS,
    dnsLookup: (name, callback) => callback(null, name),
  });
  await opened(cluster);
  return cluster;
}

/** The reason for a failure comes as an event, and the promise only says that the connection closed. */
async function opened(client: Redis | Cluster): Promise<void> {
  let reason: unknown;
  client.on('error', (error: unknown) => (reason ??= error));
  let timer;
  try {
    const late = new Promise(
      (_, reject) => (timer = setTimeout(reject, CONNECT_TIMEOUT_MS, new Error('it is not ready'))),
    );
    await Promise.race([client.connect(), late]);
  } catch (error) {
    client.disconnect();
    throw reason ?? error;
  } finally {
    clearTimeout(timer);
  }
}
