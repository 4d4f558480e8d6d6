import { errorMessage, JobTimeoutError, StagingBuffers, ThreadPool } from '../../../common/index.js';
import { type ParseResult, type ParseJob, rejection, SAME_AS_BODY } from './parseResult.js';
import { declaredIn, isDocument } from './wantedTypes.js';

const MAX_WAITING_BYTES = 32 << 20;
const MAX_WAITING_JOBS_PER_THREAD = 16;
/** A message to a thread costs about a third of what a page does, so pages that wait go together. */
const MAX_BATCH_JOBS = 12;
const MAX_BATCHED_BYTES = 256 << 10;
/** A manual of thousands of pages takes longer than any web page. */
const DOCUMENT_TIME_FACTOR = 4;
/** Parsing makes much garbage, and a roomy nursery collects it cheaply. */
const RESOURCE_LIMITS = { maxOldGenerationSizeMb: 512, maxYoungGenerationSizeMb: 96 };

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
  parse(job: ParseJob): Promise<ParseResult>;
  close(): Promise<void>;
}

interface Waiting {
  job: ParseJob;
  goesAlone: boolean;
  resolve: (result: ParseResult) => void;
}

/** Parses in worker threads. A thread that crashes or hangs is replaced, and costs only the page that caused it. */
export class ParserPool implements Parsers {
  private readonly threads: ThreadPool<ParseJob[], ParseResult[]>;
  /** Jobs wait here and not in the pool, so that their time limit starts when a thread takes them. */
  private readonly waiting: Waiting[] = [];
  private readonly staging = new StagingBuffers();
  private heldBytes = 0;
  private busyThreads = 0;

  constructor(private readonly options: ParserOptions) {
    const { threads, threadModule = new URL('./parserThread.js', import.meta.url) } = options;
    this.threads = new ThreadPool(threadModule, {
      minThreads: threads,
      maxThreads: threads,
      resourceLimits: RESOURCE_LIMITS,
    });
  }

  get hasRoom(): boolean {
    return (
      this.heldBytes < MAX_WAITING_BYTES && this.waiting.length < MAX_WAITING_JOBS_PER_THREAD * this.options.threads
    );
  }

  async parse(job: ParseJob): Promise<ParseResult> {
    this.heldBytes += job.body.length;
    const result = await new Promise<ParseResult>((resolve) => {
      this.waiting.push({
        job,
        goesAlone: job.body.length > MAX_BATCHED_BYTES || isDocument(declaredIn(job)),
        resolve,
      });
      this.dispatch();
    });
    this.heldBytes -= job.body.length;
    if (result.kind === 'page' && result.version.entry.raw.length === SAME_AS_BODY.length)
      result.version.entry.raw = job.body;
    return result;
  }

  close(): Promise<void> {
    return this.threads.close();
  }

  private dispatch(): void {
    const { waiting } = this;
    while (waiting.length > 0 && this.busyThreads < this.options.threads) {
      let size = 1;
      while (!waiting[0].goesAlone && size < MAX_BATCH_JOBS && waiting[size]?.goesAlone === false) size++;
      void this.run(waiting.splice(0, size));
    }
  }

  private async run(batch: Waiting[]): Promise<void> {
    const timeoutMs = this.options.timeoutMs * (isDocument(declaredIn(batch[0].job)) ? DOCUMENT_TIME_FACTOR : 1);
    this.busyThreads++;
    try {
      const bodies = batch.map(({ job }) => job.body);
      const results = await this.staging.lend(bodies, (joined) => {
        let end = 0;
        const jobs = batch.map(({ job }) => ({ ...job, body: joined.subarray(end, (end += job.body.length)) }));
        return this.threads.run(jobs, { timeoutMs });
      });
      results.forEach((result, index) => batch[index].resolve(result));
      this.waiting.unshift(...batch.slice(results.length));
    } catch (error) {
      const reason = error instanceof JobTimeoutError ? `not done after ${timeoutMs / 1000} s` : errorMessage(error);
      if (batch.length === 1) batch[0].resolve(rejection('failed', `parser failed: ${reason}`));
      else this.waiting.unshift(...batch.map((each) => ({ ...each, goesAlone: true })));
    }
    this.busyThreads--;
    this.dispatch();
  }
}
