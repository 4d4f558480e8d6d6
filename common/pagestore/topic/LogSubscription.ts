import type { LogDamage, PageLogReader } from '../log/PageLogReader.js';
import type { LogRecord } from '../records.js';
import { BATCH_BYTES, unpackedBytes } from '../messageCodec.js';
import type { RecordHandler, Subscription } from '../PageTopic.js';

const BATCH_RECORDS = 500;

/** Follows a page log from its start. */
export class LogSubscription implements Subscription {
  private acknowledged = 0;

  constructor(
    private readonly log: PageLogReader,
    private readonly onDamage?: (damage: LogDamage) => void,
  ) {}

  lag(): Promise<number> {
    return Promise.resolve((this.log.position()?.lastSequence ?? 0) - this.acknowledged);
  }

  async drain(handle: RecordHandler, signal?: AbortSignal): Promise<void> {
    const through = this.log.position()?.lastSequence ?? 0;
    let batch: LogRecord[] = [];
    let bytes = 0;
    for (const record of this.log.read({ after: this.acknowledged, through, onDamage: this.onDamage })) {
      if (signal?.aborted) return;
      bytes += unpackedBytes(record);
      if (batch.push(record) < BATCH_RECORDS && bytes < BATCH_BYTES) continue;
      await handle(batch);
      [this.acknowledged, batch, bytes] = [record.sequence, [], 0];
    }
    if (batch.length > 0) await handle(batch);
    this.acknowledged = through;
  }
}
