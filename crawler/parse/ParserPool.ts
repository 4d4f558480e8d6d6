import PQueue from 'p-queue';
import { errorMessage, JobTimeoutError, ThreadPool } from '../../common/index.js';
import { type Digest, type ParseJob, rejection } from './digest.js';

const MAX_WAITING_BYTES = 32 << 20;
const MAX_WAITING_JOBS_PER_THREAD = 16;
const MAX_HEAP_MB = 1024;

export interface ParserOptions {
  threads: number;
  timeoutMs: number;
  /** The module that the threads run. */
  threadModule?: URL;
}

export interface Parsers {
  /** False while enough is waiting to be parsed. */
  readonly hasRoom: boolean;
  /** Never rejects. */
  parse(job: ParseJob): Promise<Digest>;
  close(): Promise<void>;
}

/** Parses in worker threads. A thread that crashes or hangs is replaced, and costs only its page. */
export class ParserPool implements Parsers {
  private readonly threads: ThreadPool<ParseJob, Digest>;
  /** Jobs wait here and not in the pool, so that their time limit starts when a thread takes them. */
  private readonly queue: PQueue;
  private waitingBytes = 0;

  constructor(private readonly options: ParserOptions) {
    const { threads, threadModule = new URL('./parserThread.js', import.meta.url) } = options;
    this.queue = new PQueue({ concurrency: threads });
    const resourceLimits = { maxOldGenerationSizeMb: MAX_HEAP_MB };
    this.threads = new ThreadPool(threadModule, { minThreads: threads, maxThreads: threads, resourceLimits });
  }

  get hasRoom(): boolean {
    return (
      this.waitingBytes < MAX_WAITING_BYTES && this.queue.size < MAX_WAITING_JOBS_PER_THREAD * this.options.threads
    );
  }

  async parse(job: ParseJob): Promise<Digest> {
    this.waitingBytes += job.body.length;
    try {
      return await this.queue.add(() => this.run(job));
    } finally {
      this.waitingBytes -= job.body.length;
    }
  }

  close(): Promise<void> {
    return this.threads.close();
  }

  private async run(job: ParseJob): Promise<Digest> {
    const { timeoutMs } = this.options;
    try {
      return await this.threads.run(job, { timeoutMs });
    } catch (error) {
      return rejection(
        'failed',
        `parser failed: ${error instanceof JobTimeoutError ? `not done after ${timeoutMs / 1000} s` : errorMessage(error)}`,
      );
    }
  }
}
