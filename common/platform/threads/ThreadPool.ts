import type { Worker } from 'node:worker_threads';
import type { Piscina } from 'piscina';
import { loadLate } from '../loadLate.js';

type PoolOptions = NonNullable<ConstructorParameters<typeof Piscina>[0]>;

export interface RunOptions {
  /** Of the export to call. */
  name?: string;
  /** It counts from when the threads have loaded, so give it only when one is free. */
  timeoutMs?: number;
  /** Buffers of the job that move to the thread uncopied. */
  transferList?: ArrayBuffer[];
}

/** The job took too long, and its thread was ended. */
export class JobTimeoutError extends Error {}

/**
 * Runs the exports of a module in worker threads. A thread that dies fails its job, and is replaced.
 * No thread is ended while it is still loading, since on Node 20 that aborts the whole process.
 */
export class ThreadPool<Job, Result> {
  private readonly pool: Piscina<Job, Result>;
  private readonly known = new WeakSet<Worker>();
  /** Settles when the threads that have been started can take jobs. */
  loaded: Promise<unknown> = Promise.resolve();

  constructor(module: URL, options: PoolOptions) {
    const piscina = loadLate<{ Piscina: typeof Piscina }>('piscina');
    this.pool = new piscina.Piscina({ filename: module.href, recordTiming: false, ...options });
    this.pool.on('error', () => this.watchNewThreads());
    this.watchNewThreads();
  }

  async run(job: Job, { name, timeoutMs, transferList }: RunOptions = {}): Promise<Result> {
    const limit = timeoutMs === undefined ? undefined : new AbortController();
    const result = this.pool.run(job, { name, transferList, signal: limit?.signal });
    this.watchNewThreads();
    const timer = limit && this.loaded.then(() => setTimeout(() => limit.abort(), timeoutMs));
    try {
      return await result;
    } catch (error) {
      this.watchNewThreads();
      throw limit?.signal.aborted ? new JobTimeoutError() : error;
    } finally {
      void timer?.then(clearTimeout);
    }
  }

  async close(): Promise<void> {
    await this.loaded;
    await this.pool.destroy();
  }

  /** A thread's first message says that it has loaded. */
  private watchNewThreads(): void {
    for (const thread of this.pool.threads) {
      if (this.known.has(thread)) continue;
      this.known.add(thread);
      const hasLoaded = new Promise((resolve) => thread.once('message', resolve).once('exit', resolve));
      // An idle thread does not keep the process alive, but one that is awaited must.
      const keepAlive = setInterval(() => {}, 1000);
      this.loaded = Promise.all([this.loaded, hasLoaded]).then(() => clearInterval(keepAlive));
    }
  }
}
