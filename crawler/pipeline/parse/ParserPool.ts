import { errorMessage, JobTimeoutError, StagingBuffers, ThreadPool } from '../../../common/index.js';
import { LinkDictionaries } from './LinkDictionary.js';
import { type ParseResult, type ParseJob, rejection, SAME_AS_BODY } from './parseResult.js';
import { declaredIn, isDocument } from './wantedTypes.js';

const MAX_WAITING_BYTES = 32 << 20;
const MAX_WAITING_JOBS_PER_THREAD = 16;
/** A message to a thread costs about a third of what a page does, so pages that wait go together. */
const MAX_BATCH_JOBS = 16;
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
  timeoutMs: number;
  resolve: (result: ParseResult) => void;
}

/** Parses in worker threads. A thread that crashes or hangs is replaced, and costs only the page that caused it. */
export class ParserPool implements Parsers {
  private readonly threads: ThreadPool<ParseJob[], ParseResult[]>;
  /** Jobs wait here and not in the pool, so that their time limit starts when a thread takes them. */
  private readonly waiting: Waiting[] = [];
  private readonly staging = new StagingBuffers();
  private readonly dictionaries = new LinkDictionaries();
  private nextDispatch?: NodeJS.Immediate;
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

  parse(job: ParseJob): Promise<ParseResult> {
    this.heldBytes += job.body.length;
    const isFile = isDocument(declaredIn(job));
    const timeoutMs = this.options.timeoutMs * (isFile ? DOCUMENT_TIME_FACTOR : 1);
    // The answers that have come in together go together.
    this.nextDispatch ??= setImmediate(() => {
      this.nextDispatch = undefined;
      this.dispatch();
    });
    return new Promise((resolve) =>
      this.waiting.push({ job, goesAlone: isFile || job.body.length > MAX_BATCHED_BYTES, timeoutMs, resolve }),
    );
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
    const { timeoutMs } = batch[0];
    this.busyThreads++;
    try {
      const bodies = batch.map(({ job }) => job.body);
      const results = await this.staging.lend(bodies, (joined) => {
        let end = 0;
        const jobs = batch.map(({ job }) => ({ ...job, body: joined.subarray(end, (end += job.body.length)) }));
        return this.threads.run(jobs, { timeoutMs });
      });
      results.forEach((result, index) => this.finish(batch[index], result));
      this.waiting.unshift(...batch.slice(results.length));
    } catch (error) {
      this.dictionaries.keepOnly(this.threads.threadIds);
      const reason = error instanceof JobTimeoutError ? `not done after ${timeoutMs / 1000} s` : errorMessage(error);
      if (batch.length === 1) this.finish(batch[0], rejection('failed', `parser failed: ${reason}`));
      else this.waiting.unshift(...batch.map((each) => ({ ...each, goesAlone: true })));
    }
    this.busyThreads--;
    this.dispatch();
  }

  private finish({ job, resolve }: Waiting, result: ParseResult): void {
    this.heldBytes -= job.body.length;
    if (result.kind === 'page') {
      const { version, numberedLinks } = result;
      if (version.entry.raw.length === SAME_AS_BODY.length) version.entry.raw = job.body;
      if (numberedLinks) [result.links, result.numberedLinks] = [this.dictionaries.decode(numberedLinks), undefined];
    }
    resolve(result);
  }
}
