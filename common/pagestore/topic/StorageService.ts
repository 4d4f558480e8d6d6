import type { Cluster } from '../../platform/services/Cluster.js';
import type { RetryOptions } from '../../platform/services/retry.js';
import { RabbitSubscription } from './RabbitSubscription.js';
import { SqlPageWriter } from '../store/SqlPageWriter.js';

/** Subscribes to the page topic, and writes the page store. Every crawler and indexer runs one. */
export class StorageService {
  private readonly queue: RabbitSubscription;
  private readonly writer: SqlPageWriter;

  constructor(
    cluster: Cluster,
    private readonly notify?: RetryOptions['notify'],
  ) {
    this.queue = new RabbitSubscription(cluster.rabbit, 'store', notify);
    this.writer = new SqlPageWriter(cluster.sql);
  }

  /** Stores what waits now. */
  drain(signal?: AbortSignal): Promise<void> {
    return this.queue.drainPatiently((records) => this.writer.write(records), { signal, notify: this.notify });
  }

  follow(finish: AbortSignal, signal?: AbortSignal): Promise<void> {
    return this.queue.follow((records) => this.writer.write(records), finish, { signal, notify: this.notify });
  }
}
