import { type RetryOptions, retry } from '../../platform/services/retry.js';
import type { Cluster } from '../../platform/services/Cluster.js';
import type { LogEntry, LogRecord, NumberedEntry } from '../records.js';
import { rowId } from '../../platform/services/tables.js';
import { SqlPageWriter } from '../store/SqlPageWriter.js';
import { decodeMessage, encodeMessages } from '../messageCodec.js';
import type { TopicWriter } from '../PageTopic.js';
import { requestReindex } from './reindexing.js';

/** RabbitMQ 4 refuses a message past 16 MiB, and a refusal would hold up the crawl for good. */
const MOST_MESSAGE_BYTES = 15 << 20;
const BACKLOG_CHECK_MS = 500;
const REMINDER_MS = 30_000;

/** Publishes records to RabbitMQ, and waits while it is down. */
export class RabbitTopic implements TopicWriter {
  private appended: NumberedEntry[] = [];
  private lags = { store: 0, index: 0 };
  private checkedAt = -Infinity;
  private remindedAt = -Infinity;

  constructor(
    private readonly cluster: Cluster,
    private readonly patience: RetryOptions = {},
  ) {}

  append(entry: LogEntry, sequence: number): void {
    this.appended.push({ entry, sequence });
  }

  async sync(): Promise<void> {
    const entries = this.appended.splice(0);
    const messages = await encodeMessages(entries);
    // A removal is confirmed to its user, so it must not wait in the hands of a subscriber that has stalled.
    const erasures = entries.flatMap(({ entry, sequence }) =>
      entry.kind === 'deletion' && entry.erase ? [{ ...entry, sequence }] : [],
    );
    if (erasures.length > 0) await retry(() => this.bypass(erasures), this.patience);
    if (messages.length === 0) return;
    const { rabbit } = this.cluster;
    const routed: [string, Buffer][] = [];
    for (const { isOutcomes, body } of messages) {
      if (body.length <= MOST_MESSAGE_BYTES) routed.push([isOutcomes ? 'outcome' : 'entry', body]);
      else await retry(() => this.bypass(decodeMessage(body)), this.patience);
    }
    await retry(() => rabbit.send(rabbit.exchange, routed), this.patience);
  }

  /** Subscribers have what RabbitMQ has confirmed. */
  publish(): Promise<void> {
    return Promise.resolve();
  }

  /** False while the subscribers are too far behind for more pages to be fetched. */
  async hasRoom(): Promise<boolean> {
    if (performance.now() - this.checkedAt >= BACKLOG_CHECK_MS) await retry(() => this.checkLags(), this.patience);
    const [name, lag] =
      Object.entries(this.lags).find(([, messages]) => messages >= this.cluster.settings.maxBacklog) ?? [];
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

  /** Writes straight into the store, and tells the indexers to look there. */
  private async bypass(records: LogRecord[]): Promise<void> {
    await new SqlPageWriter(this.cluster.sql).write(records);
    await requestReindex(
      this.cluster.rabbit,
      records.map(({ key }) => rowId(key)),
    );
  }

  private async checkLags(): Promise<void> {
    const { rabbit } = this.cluster;
    this.lags = { store: await rabbit.estimateLag('store'), index: await rabbit.estimateLag('index') };
    this.checkedAt = performance.now();
  }
}
