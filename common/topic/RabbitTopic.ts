import { type Patience, persist } from '../cluster/persist.js';
import type { RabbitLink } from '../cluster/RabbitLink.js';
import type { LogEntry, NumberedEntry } from '../log/records.js';
import { encodeMessages } from './messageCodec.js';
import type { TopicWriter } from './PageTopic.js';

const BACKLOG_CHECK_MS = 500;
const REMINDER_MS = 30_000;

/** Publishes records to RabbitMQ, and waits while it is down. */
export class RabbitTopic implements TopicWriter {
  private appended: NumberedEntry[] = [];
  private lags = { store: 0, index: 0 };
  private checkedAt = -Infinity;
  private remindedAt = -Infinity;

  constructor(
    private readonly rabbit: RabbitLink,
    private readonly maxBacklog: number,
    private readonly patience: Patience = {},
  ) {}

  append(entry: LogEntry, sequence: number): void {
    this.appended.push({ entry, sequence });
  }

  async sync(): Promise<void> {
    const messages = await encodeMessages(this.appended.splice(0));
    if (messages.length === 0) return;
    const routed = messages.map(({ isOutcomes, body }): [string, Buffer] => [isOutcomes ? 'outcome' : 'entry', body]);
    await persist(async () => {
      await this.rabbit.send(this.rabbit.exchange, routed);
      // If just one of the queues was deleted, nothing came back, but this fails, and all is declared and sent again.
      await this.checkLags();
    }, this.patience);
  }

  /** Subscribers have what RabbitMQ has confirmed. */
  publish(): Promise<void> {
    return Promise.resolve();
  }

  /** False while the subscribers are too far behind for more pages to be fetched. */
  async hasRoom(): Promise<boolean> {
    if (performance.now() - this.checkedAt >= BACKLOG_CHECK_MS) await persist(() => this.checkLags(), this.patience);
    const [name, lag] = Object.entries(this.lags).find(([, messages]) => messages >= this.maxBacklog) ?? [];
    if (name !== undefined && performance.now() - this.remindedAt >= REMINDER_MS) {
      this.remindedAt = performance.now();
      const remedy =
        name === 'index' ? 'Run index --follow, on more machines if it runs already' : 'It waits for the database';
      this.patience.notify?.(
        `The crawl waits, since the ${name} queue holds ${lag} messages (--max-backlog). ${remedy}.`,
      );
    }
    return name === undefined;
  }

  private async checkLags(): Promise<void> {
    this.lags = { store: await this.rabbit.lag('store'), index: await this.rabbit.lag('index') };
    this.checkedAt = performance.now();
  }
}
