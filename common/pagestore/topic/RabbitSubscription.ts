import type { Channel, ConsumeMessage } from 'amqplib';
import { type RetryOptions, pause, retry } from '../../platform/services/retry.js';
import type { QueueName, RabbitClient } from '../../platform/services/RabbitClient.js';
import { errorMessage, ServiceError } from '../../platform/errors.js';
import type { LogRecord } from '../records.js';
import { BATCH_BYTES, decodeMessage, unpackedBytes } from '../messageCodec.js';
import type { Subscription } from '../PageTopic.js';
import { BatchesInHand } from './BatchesInHand.js';

const BATCH_MESSAGES = 64;
const FOLLOW_PAUSE_MS = 100;
const ARRIVAL_WAIT_MS = 20;
/** A queue counts as empty when it has sent its last message, which may not have arrived yet. */
const IDLE_WAITS = 15;

/** How the messages of a queue are read. */
export interface MessageFormat<Item> {
  decode(body: Buffer): Item[];
  /** What handling it holds in memory. */
  bytesOf(item: Item): number;
}

interface Delivery<Item> {
  message: ConsumeMessage;
  items: Item[];
}

/** One worker's share of a queue. A message that cannot be read, or whose handling fails by itself, is a dead letter. */
export class QueueConsumer<Item> {
  /** It handles up to `batchesAtOnce` batches side by side, and acknowledges them in order. */
  constructor(
    private readonly rabbit: RabbitClient,
    private readonly queue: QueueName,
    private readonly format: MessageFormat<Item>,
    private readonly notify?: (notice: string) => void,
    private readonly batchesAtOnce = 1,
  ) {}

  lag(): Promise<number> {
    return this.rabbit.lag(this.queue);
  }

  /** Drains again and again, through failures of the services. After `finish`, what it has in hand is still handled. */
  async follow(handle: (items: Item[]) => Promise<void>, finish: AbortSignal, patience: RetryOptions): Promise<void> {
    const { signal } = patience;
    try {
      for (; !finish.aborted && !signal?.aborted; await pause(FOLLOW_PAUSE_MS, finish)) {
        const waiting = await retry(() => this.rabbit.estimateLag(this.queue), patience);
        if (waiting > 0) await this.drainPatiently(handle, patience);
      }
    } catch (error) {
      if (!signal?.aborted || !(error instanceof ServiceError)) throw error;
    }
  }

  /** A batch stays in hand while its service is down, since one that went back again and again would be set aside. */
  drainPatiently(handle: (items: Item[]) => Promise<void>, patience: RetryOptions): Promise<void> {
    return retry(() => this.drain((items) => retry(() => handle(items), patience), patience.signal), patience);
  }

  /** After a ServiceError, from `handle` too, what was not acknowledged goes back to the queue. */
  async drain(handle: (items: Item[]) => Promise<void>, signal?: AbortSignal): Promise<void> {
    const waiting = signal?.aborted ? 0 : await this.lag();
    if (waiting === 0) return;
    const channel = await this.rabbit.use((_, model) => model.createChannel());
    channel.on('error', () => {});
    try {
      await this.consume(channel, waiting, handle, signal);
    } catch (error) {
      throw this.rabbit.address.failure(error);
    } finally {
      await channel.close().catch(() => undefined);
    }
  }

  private async consume(
    channel: Channel,
    waiting: number,
    handle: (items: Item[]) => Promise<void>,
    signal?: AbortSignal,
  ): Promise<void> {
    const queue = this.rabbit.queue(this.queue);
    const arrived: ConsumeMessage[] = [];
    let received = 0;
    let isCancelled = false;
    await channel.prefetch(BATCH_MESSAGES * (this.batchesAtOnce + 1));
    const { consumerTag } = await channel.consume(queue, (message) => {
      // RabbitMQ has cancelled the consumer, as it does when the queue is deleted.
      if (!message) return void (isCancelled = true);
      received++;
      arrived.push(message);
    });
    const inHand = new BatchesInHand(channel, this.batchesAtOnce);
    const takeOn = (): Promise<void> => inHand.add(this.settle(channel, this.takeBatch(channel, arrived), handle));
    try {
      for (let idleWaits = 0; received < waiting && !signal?.aborted; inHand.throwIfFailed()) {
        if (arrived.length < BATCH_MESSAGES) await pause(ARRIVAL_WAIT_MS);
        if (isCancelled) throw new Error(`it has cancelled the consumer of ${queue}`);
        idleWaits = arrived.length > 0 ? 0 : idleWaits + 1;
        if (idleWaits === 0) await takeOn();
        else if (idleWaits >= IDLE_WAITS && (await isEmpty(channel, queue))) break;
      }
      await channel.cancel(consumerTag);
      while (arrived.length > 0 && !signal?.aborted) await takeOn();
    } finally {
      await inHand.finish();
    }
    inHand.throwIfFailed();
  }

  private takeBatch(channel: Channel, arrived: ConsumeMessage[]): Delivery<Item>[] {
    const batch: Delivery<Item>[] = [];
    for (let bytes = 0; arrived.length > 0 && batch.length < BATCH_MESSAGES && bytes < BATCH_BYTES;) {
      const message = arrived.shift() as ConsumeMessage;
      try {
        const items = this.format.decode(message.content);
        batch.push({ message, items });
        for (const item of items) bytes += this.format.bytesOf(item);
      } catch (error) {
        this.setAside(channel, message, error);
      }
    }
    return batch;
  }

  /** Resolves to the last of its messages that was handled, and not set aside. */
  private async settle(
    channel: Channel,
    batch: Delivery<Item>[],
    handle: (items: Item[]) => Promise<void>,
  ): Promise<ConsumeMessage | undefined> {
    if (batch.length === 0) return undefined;
    try {
      await handle(batch.flatMap(({ items }) => items));
      return batch[batch.length - 1].message;
    } catch (error) {
      if (error instanceof ServiceError) throw error;
      let last: ConsumeMessage | undefined;
      if (batch.length === 1) this.setAside(channel, batch[0].message, error);
      else for (const delivery of batch) last = (await this.settle(channel, [delivery], handle)) ?? last;
      return last;
    }
  }

  private setAside(channel: Channel, message: ConsumeMessage, error: unknown): void {
    channel.reject(message, false);
    this.notify?.(`A message of the ${this.queue} queue went to the dead letters: ${errorMessage(error)}`);
  }
}

/** For a caller that consumes the queue. An answer that counts no consumer did not come from the queue's leader. */
async function isEmpty(channel: Channel, queue: string): Promise<boolean> {
  const { messageCount, consumerCount } = await channel.checkQueue(queue);
  return messageCount === 0 && consumerCount > 0;
}

/** A subscription to the page topic in RabbitMQ. */
export class RabbitSubscription extends QueueConsumer<LogRecord> implements Subscription {
  constructor(
    rabbit: RabbitClient,
    queue: 'store' | 'index',
    notify?: (notice: string) => void,
    batchesAtOnce?: number,
  ) {
    super(rabbit, queue, { decode: decodeMessage, bytesOf: unpackedBytes }, notify, batchesAtOnce);
  }
}
