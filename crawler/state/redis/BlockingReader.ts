import { once } from 'node:events';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import {
  type Cluster,
  type ClusterSettings,
  REDIS_TIMEOUT_MS,
  type RedisCommand,
  ServiceError,
} from '../../../common/index.js';

export interface ReaderSetup {
  settings: ClusterSettings;
  port: MessagePort;
  /** Set to 1 when an answer waits at the port. */
  signal: Int32Array;
}

export interface ReaderAnswer {
  reply?: unknown;
  failure?: string;
}

/**
 * Asks Redis synchronously, through a thread with a connection of its own. The crawler's decisions are synchronous, and
 * most of what they read is preloaded; this serves the few keys that only the decision itself comes to name.
 */
export class BlockingReader {
  private constructor(
    private readonly cluster: Cluster,
    private readonly thread: Worker,
    private readonly port: MessagePort,
    private readonly signal: Int32Array,
  ) {}

  static async open(cluster: Cluster): Promise<BlockingReader> {
    const { port1, port2: port } = new MessageChannel();
    const signal = new Int32Array(new SharedArrayBuffer(4));
    const workerData: ReaderSetup = { settings: cluster.settings, port, signal };
    const thread = new Worker(new URL('./readerThread.js', import.meta.url), { workerData, transferList: [port] });
    await once(thread, 'message');
    return new BlockingReader(cluster, thread, port1, signal);
  }

  /** Throws ServiceError, and is of no more use after that. */
  call<Reply>(command: RedisCommand): Reply {
    Atomics.store(this.signal, 0, 0);
    this.port.postMessage(command);
    // The wake-up for the last answer can come late, so only the signal's value counts.
    while (Atomics.wait(this.signal, 0, 0, REDIS_TIMEOUT_MS * 2) === 'ok');
    const answer = receiveMessageOnPort(this.port)?.message as ReaderAnswer | undefined;
    if (!answer) throw this.cluster.redis.address.failure(new Error('no answer'));
    if (answer.failure !== undefined) throw new ServiceError(answer.failure);
    return answer.reply as Reply;
  }

  async close(): Promise<void> {
    await this.thread.terminate();
  }
}
