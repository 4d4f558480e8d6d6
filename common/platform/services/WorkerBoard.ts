import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { WorkerStatus } from '../../reports.js';
import { pause } from './retry.js';
import { type RedisClient, RedisScript } from './RedisClient.js';

const SIGN_IN = new RedisScript(`
  redis.call('ZREMRANGEBYSCORE', base .. 'live', '-inf', now)
  redis.call('ZADD', base .. 'live', now + ARGV[2], ARGV[1])`);
const LIST = new RedisScript(`return redis.call('ZRANGEBYSCORE', base .. 'live', now, '+inf')`);

/** Where the processes of a cluster say that they are alive, for `status`. Nothing depends on it. */
export class WorkerBoard {
  private readonly base: string;

  constructor(
    private readonly redis: RedisClient,
    private readonly silenceMs: number,
  ) {
    this.base = redis.base('workers');
  }

  /** Lists this process until the function that it gives is called. */
  signIn(role: WorkerStatus['role']): () => Promise<void> {
    const worker: WorkerStatus = { role, machine: hostname(), pid: process.pid, startedAt: Date.now() };
    const entry = JSON.stringify([worker, randomUUID()]);
    const leaving = new AbortController();
    const listed = (async () => {
      while (!leaving.signal.aborted) {
        await this.redis.run(SIGN_IN, this.base, [entry, this.silenceMs]).catch(() => undefined);
        await pause(this.silenceMs / 4, leaving.signal);
      }
      await this.redis.call(['zrem', `${this.base}live`, entry]).catch(() => undefined);
    })();
    return () => (leaving.abort(), listed);
  }

  async list(): Promise<WorkerStatus[]> {
    const entries = await this.redis.run<string[]>(LIST, this.base);
    const workers = entries.map((entry) => (JSON.parse(entry) as [WorkerStatus])[0]);
    return workers.sort((a, b) => a.role.localeCompare(b.role) || a.startedAt - b.startedAt);
  }
}
