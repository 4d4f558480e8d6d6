import { performance } from 'node:perf_hooks';
import { errorMessage, JobTimeoutError } from '../../../common/index.js';
import { BATCHES_PER_THREAD, type ParserClient, startParser } from './ParserClient.js';
import { type ParseResult, type ParseJob, rejection } from './parseResult.js';
import { declaredIn, isDocument } from './wantedTypes.js';

const MAX_WAITING_BYTES = 32 << 20;
const MAX_WAITING_JOBS_PER_THREAD = 16;
/** A message to a thread costs about a third of what a page does, so pages that wait go together. */
const MAX_BATCH_JOBS = 24;
const LEAST_JOBS_FOR_BUSY_THREAD = 12;
const MAX_BATCHED_BYTES = 256 << 10;
/** A manual of thousands of pages takes longer than any web page. */
const DOCUMENT_TIME_FACTOR = 4;
/** The last thread is started when the main thread has been idle for this share of such a time, while jobs waited. */
const GROWTH = { idleShare: 0.4, checkMs: 500 };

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
  isFile: boolean;
  /** It shares its thread with no other job. */
  goesAlone: boolean;
  resolve: (result: ParseResult) => void;
}

interface Parser {
  client: ParserClient;
  /** How many batches it has. A job that goes alone counts for all that it can take. */
  load: number;
}

/** Parses in worker threads. A thread that crashes or hangs costs only the page that caused it. */
export class ParserPool implements Parsers {
  private readonly parsers: Parser[] = [];
  private readonly waiting: Waiting[] = [];
  private readonly growthCheck: NodeJS.Timeout;
  private utilization = performance.eventLoopUtilization();
  /** Whether every thread has had work since the last check. */
  private hasStayedBusy = false;
  private nextDispatch?: NodeJS.Immediate;
  private heldBytes = 0;
  private isClosed = false;

  constructor(private readonly options: ParserOptions) {
    do this.addParser();
    while (this.parsers.length < options.threads - 1);
    this.growthCheck = setInterval(() => this.growIfBehind(), GROWTH.checkMs).unref();
  }

  get hasRoom(): boolean {
    return (
      this.heldBytes < MAX_WAITING_BYTES && this.waiting.length < MAX_WAITING_JOBS_PER_THREAD * this.options.threads
    );
  }

  parse(job: ParseJob): Promise<ParseResult> {
    this.heldBytes += job.body.length;
    const isFile = isDocument(declaredIn(job));
    // The answers that have come in together go together.
    this.nextDispatch ??= setImmediate(() => {
      this.nextDispatch = undefined;
      this.dispatch();
    });
    return new Promise((resolve) =>
      this.waiting.push({ job, isFile, goesAlone: isFile || job.body.length > MAX_BATCHED_BYTES, resolve }),
    );
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.growthCheck);
    await Promise.all(this.parsers.map(({ client }) => client.close()));
  }

  private addParser(): Parser {
    const parser = { client: startParser(this.options.threadModule), load: 0 };
    this.parsers.push(parser);
    return parser;
  }

  /** While the main thread and the compiler fill a core, one more parser would only add to what is compiled. */
  private growIfBehind(): void {
    const isMainIdle = 1 - performance.eventLoopUtilization(this.utilization).utilization > GROWTH.idleShare;
    if (this.parsers.length >= this.options.threads) clearInterval(this.growthCheck);
    else if (this.hasStayedBusy && isMainIdle && this.waiting.length > 0) this.addParser();
    this.utilization = performance.eventLoopUtilization();
    this.hasStayedBusy = this.parsers.every(({ load }) => load > 0);
    this.dispatch();
  }

  private dispatch(): void {
    const { waiting } = this;
    if (this.isClosed) for (const each of waiting.splice(0)) this.fail(each, 'it was closed');
    for (let parser; waiting.length > 0 && (parser = this.parserFor(waiting[0]));) {
      let size = 1;
      while (!waiting[0].goesAlone && size < MAX_BATCH_JOBS && waiting[size]?.goesAlone === false) size++;
      void this.run(parser, waiting.splice(0, size));
    }
  }

  private parserFor({ isFile, goesAlone }: Waiting): Parser | undefined {
    const { parsers } = this;
    const idle = parsers.find(({ load }) => load === 0);
    if (idle) return idle;
    if (parsers.length < this.options.threads && isFile) return this.addParser();
    if (goesAlone || this.waiting.length < LEAST_JOBS_FOR_BUSY_THREAD) return undefined;
    return parsers.find(({ load }) => load < BATCHES_PER_THREAD);
  }

  private async run(parser: Parser, batch: Waiting[]): Promise<void> {
    const [first] = batch;
    const timeoutMs = this.options.timeoutMs * (first.isFile ? DOCUMENT_TIME_FACTOR : 1);
    const load = first.goesAlone ? BATCHES_PER_THREAD : 1;
    // Behind another batch, it may fail through no fault of its own.
    const isToBlame = batch.length === 1 && parser.load === 0;
    parser.load += load;
    try {
      const results = await parser.client.parse(
        batch.map(({ job }) => job),
        timeoutMs,
      );
      results.forEach((result, index) => this.finish(batch[index], result));
      this.waiting.unshift(...batch.slice(results.length));
    } catch (error) {
      const reason = error instanceof JobTimeoutError ? `not done after ${timeoutMs / 1000} s` : errorMessage(error);
      if (isToBlame) this.fail(first, reason);
      else this.waiting.unshift(...batch.map((each) => ({ ...each, goesAlone: true })));
    }
    parser.load -= load;
    this.dispatch();
    if (parser.load === 0) this.hasStayedBusy = false;
  }

  private fail(waiting: Waiting, reason: string): void {
    this.finish(waiting, rejection('failed', `parser failed: ${reason}`));
  }

  private finish({ job, resolve }: Waiting, result: ParseResult): void {
    this.heldBytes -= job.body.length;
    resolve(result);
  }
}
