/** The topic seam: the page log in a data folder, and RabbitMQ in a cluster. */
import type { LogEntry, LogRecord } from './records.js';

export interface TopicWriter {
  /** Of the records for one URL, that with the highest `sequence` holds. One writer's numbers rise. */
  append(entry: LogEntry, sequence: number): void;
  /** Makes all that was appended durable. */
  sync(): Promise<void>;
  /** Subscribers get all that was synced, from now on at the latest. */
  publish(): Promise<void>;
}

/** It may get a record twice, or before an older one. */
export type RecordHandler = (records: LogRecord[]) => Promise<void>;

export interface Subscription {
  /** About how many records wait; 0 only if none does. */
  lag(): Promise<number>;
  /** Hands over what waits now, in batches. A batch is acknowledged when `handle` has resolved, and else comes again. */
  drain(handle: RecordHandler, signal?: AbortSignal): Promise<void>;
}
