import type { ChannelModel, ConfirmChannel } from 'amqplib';
import { Reconnecting } from './Reconnecting.js';
import { CONNECT_TIMEOUT_MS, loadClient, type ServiceAddress } from './ServiceAddress.js';

/** `store` gets every record, and `index` all but outcomes. `reindex` names stored pages to index again. */
export const QUEUES = ['store', 'index', 'reindex', 'dead'] as const;
export type QueueName = (typeof QUEUES)[number];

const SUBSCRIBERS = ['store', 'index'] as const;
const HEARTBEAT_SECONDS = 30;
/** A message that was under way when this many workers ended is set aside, in case it is what ends them. */
const MOST_DELIVERIES = 50;

interface Session {
  model: ChannelModel;
  channel: ConfirmChannel;
}

/** A connection to RabbitMQ, on which the exchange and its queues exist. Methods throw ServiceError. */
export class RabbitClient {
  readonly exchange: string;
  private readonly connection: Reconnecting<Session>;
  /** RabbitMQ blocks a connection that publishes, and the acknowledgements that would free it must not wait there. */
  private readonly publishing: Reconnecting<Session>;

  constructor(
    readonly address: ServiceAddress,
    private readonly clusterName: string,
  ) {
    this.exchange = `${clusterName}.pages`;
    const connection = (): Reconnecting<Session> =>
      new Reconnecting(
        address,
        () => this.connect(),
        ({ model }) => model.close(),
      );
    [this.connection, this.publishing] = [connection(), connection()];
  }

  queue(name: QueueName): string {
    return `${this.clusterName}.${name}`;
  }

  use<Result>(work: (channel: ConfirmChannel, model: ChannelModel) => Promise<Result>): Promise<Result> {
    return this.connection.use(({ channel, model }) => this.address.watch(work(channel, model)));
  }

  /**
   * About how many messages wait, without those that a worker has in hand. It is 0 only if none does.
   * A quorum queue whose leader is missing, or takes 250 ms to answer, reports no messages and no consumers. So that
   * answer is put to the test by asking for a message, which only the leader can give or deny.
   */
  lag(name: QueueName): Promise<number> {
    return this.use(async (channel) => {
      const { messageCount, consumerCount } = await channel.checkQueue(this.queue(name));
      if (messageCount > 0 || consumerCount > 0) return messageCount;
      const message = await channel.get(this.queue(name));
      if (!message) return 0;
      channel.reject(message, true);
      return message.fields.messageCount + 1;
    });
  }

  /** Like `lag`, but it may be 0 by mistake. It writes nothing to the queue's log, so it suits a caller that polls. */
  estimateLag(name: QueueName): Promise<number> {
    return this.use(async (channel) => (await channel.checkQueue(this.queue(name))).messageCount);
  }

  /** Resolves when RabbitMQ has all the messages on disk. It confirms those that no queue takes too, so they are asked back. */
  send(exchange: string, messages: readonly [routingKey: string, body: Buffer][]): Promise<void> {
    return this.publishing.use(async ({ channel }) => {
      let isReturned = false;
      const onReturn = (): unknown => (isReturned = true);
      channel.on('return', onReturn);
      try {
        for (const [key, body] of messages) channel.publish(exchange, key, body, { persistent: true, mandatory: true });
        await this.address.watch(channel.waitForConfirms());
        // Nothing comes back while one of the queues is left. This fails then, and they are declared anew.
        if (exchange === this.exchange) for (const name of SUBSCRIBERS) await channel.checkQueue(this.queue(name));
      } finally {
        channel.off('return', onReturn);
      }
      if (isReturned) throw new Error('no queue took a message');
    });
  }

  /** Puts each dead letter back into the queue that it came from. Resolves to how many there were. */
  async retryDeadLetters(): Promise<number> {
    const count = await this.lag('dead');
    for (let moved = 0; moved < count; moved++) {
      await this.use(async (channel) => {
        const letter = await channel.get(this.queue('dead'));
        if (!letter) return;
        const origin = letter.properties.headers?.['x-first-death-queue'] ?? this.queue('store');
        await this.send('', [[origin, letter.content]]);
        channel.ack(letter);
      });
    }
    return count;
  }

  async close(): Promise<void> {
    await Promise.all([this.connection.close(), this.publishing.close()]);
  }

  private async connect(): Promise<Session> {
    const { hostname, port, username, password, path, tls } = this.address;
    const model = await loadClient<typeof import('amqplib')>('amqplib').connect(
      {
        protocol: tls ? 'amqps' : 'amqp',
        hostname,
        port,
        ...(username !== '' && { username, password }),
        vhost: encodeURIComponent(path || '/'),
        heartbeat: HEARTBEAT_SECONDS,
      },
      { ...tls, timeout: CONNECT_TIMEOUT_MS, noDelay: true },
    );
    // Whatever is under way fails too, and is reported there.
    model.on('error', () => {});
    model.on('blocked', (reason: string) =>
      this.address.notify(`${this.address.label} takes no messages for now: ${reason}. Waiting for it.`),
    );
    try {
      const channel = await model.createConfirmChannel();
      channel.on('error', () => {});
      await this.declare(channel);
      return { model, channel };
    } catch (error) {
      await model.close().catch(() => undefined);
      throw error;
    }
  }

  /** Publishers declare the queues too, so nothing is lost before the first subscriber starts. */
  private async declare(channel: ConfirmChannel): Promise<void> {
    const replicated = { 'x-queue-type': 'quorum' };
    const withDeadLetters = {
      ...replicated,
      'x-dead-letter-exchange': '',
      'x-dead-letter-routing-key': this.queue('dead'),
      'x-dead-letter-strategy': 'at-least-once',
      'x-overflow': 'reject-publish',
      'x-delivery-limit': MOST_DELIVERIES,
    };
    await channel.assertExchange(this.exchange, 'direct', { durable: true });
    for (const name of QUEUES.toReversed())
      await channel.assertQueue(this.queue(name), {
        durable: true,
        arguments: name === 'dead' ? replicated : withDeadLetters,
      });
    await channel.bindQueue(this.queue('store'), this.exchange, 'outcome');
    for (const name of SUBSCRIBERS) await channel.bindQueue(this.queue(name), this.exchange, 'entry');
  }
}
