import { randomUUID } from 'node:crypto';
import {
  type Cluster,
  pause,
  type RedisScript,
  type RedisValue,
  ServiceError,
  type TopicWriter,
} from '../../../common/index.js';
import type { BlockingReader } from './BlockingReader.js';
import { Journal } from './Journal.js';
import type { Layout } from './layout.js';
import { BEAT, DISMISS, DISMISSED, JOIN, RESIGN } from './scripts.js';

const BEATS_PER_LEASE = 5;

/** One crawler's place among the others. Its heartbeat renews all its leases, and clears up after those that died. */
export class Membership {
  readonly id = randomUUID();
  readonly journal: Journal;
  readonly leaseMs: number;
  hasPeers = false;
  /** Once it is set, nothing more is read or committed. */
  failure?: Error;
  onLost: (error: Error) => void = () => {};
  private readonly leaving = new AbortController();
  private beating?: Promise<void>;
  private clearing?: Promise<void>;
  private beatenAt = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly layout: Layout,
    private readonly newTopic: () => TopicWriter,
  ) {
    this.leaseMs = Math.round(cluster.settings.leaseTime * 1000);
    this.journal = this.journalOf(this.id);
  }

  /** Gives the highest sequence number so far. */
  async join(): Promise<number> {
    const [crawlers, sequence] = await this.run<[number, string]>(JOIN, this.leaseMs);
    this.hasPeers = crawlers > 1;
    await this.journal.open();
    this.beating = this.keepBeating();
    return Number(sequence);
  }

  /** Runs a script of the control slot that takes this crawler's id first. */
  async run<Reply>(script: RedisScript, ...parameters: RedisValue[]): Promise<Reply> {
    if (this.failure) throw this.failure;
    const reply = await this.cluster.redis.run(script, this.layout.control, [this.id, ...parameters]);
    if (reply === DISMISSED) throw this.dismissal();
    return reply as Reply;
  }

  /** For long synchronous work, during which no timer runs. */
  beatIfDue(reader: BlockingReader): void {
    if (performance.now() - this.beatenAt < (this.leaseMs * 2) / BEATS_PER_LEASE) return;
    this.beatenAt = performance.now();
    if (reader.call(BEAT.command(this.layout.control, this.id, this.leaseMs)) === DISMISSED) throw this.dismissal();
  }

  dismissal(): ServiceError {
    return new ServiceError('This crawler was silent for longer than --lease-time, so others have taken its hosts.');
  }

  lose(error: Error): Error {
    if (!this.failure) {
      this.failure = error;
      // The failure may come from the middle of a decision.
      queueMicrotask(() => this.onLost(error));
    }
    return this.failure;
  }

  /** Throws if a service is down, and can then be called again. Others clear up after it if it never is. */
  async leave(): Promise<void> {
    this.leaving.abort();
    await this.beating;
    await this.clearing;
    await this.cluster.redis.run(RESIGN, this.layout.control, [this.id]);
    await this.clearUpAfter([this.id]);
  }

  private async keepBeating(): Promise<void> {
    const { signal } = this.leaving;
    try {
      for (; !signal.aborted; await pause(this.leaseMs / BEATS_PER_LEASE, signal)) {
        this.beatenAt = performance.now();
        const dead = await this.run<string[]>(BEAT, this.leaseMs);
        // Apart from the heartbeat, since it waits while the topic is down.
        this.clearing ??= this.clearUpAfter(dead)
          .catch((error: Error) => void this.lose(error))
          .finally(() => (this.clearing = undefined));
      }
    } catch (error) {
      this.lose(error as Error);
    }
  }

  private async clearUpAfter(crawlers: string[]): Promise<void> {
    for (const id of crawlers) {
      await this.journalOf(id).close();
      await this.cluster.redis.run(DISMISS, this.layout.control, [id]);
    }
  }

  private journalOf(id: string): Journal {
    return new Journal(this.cluster.redis, this.layout, this.newTopic(), id);
  }
}
