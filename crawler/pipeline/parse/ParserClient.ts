import { JobTimeoutError, StagingBuffers, ThreadPool } from '../../../common/index.js';
import { LinkDecoder } from './LinkDictionary.js';
import { type ParseJob, type ParseResult, SAME_AS_BODY } from './parseResult.js';

/** With its next batch at hand, a thread need not wait until the main thread has time for it. */
export const BATCHES_PER_THREAD = 2;
/** Parsing makes much garbage, and a roomy nursery collects it cheaply. */
const RESOURCE_LIMITS = { maxOldGenerationSizeMb: 512, maxYoungGenerationSizeMb: 96 };
const PARSER_THREAD = new URL('./parserThread.js', import.meta.url);

let ahead: ParserClient | undefined;

/** Starts the first thread of the next crawl. If no crawl comes, it ends with the process. */
export function startParserAhead(): void {
  ahead ??= new ParserClient(PARSER_THREAD);
}

/** `module` is what the thread runs, if not the usual one. */
export function startParser(module?: URL): ParserClient {
  if (module) return new ParserClient(module);
  const client = ahead ?? new ParserClient(PARSER_THREAD);
  ahead = undefined;
  return client;
}

/** The main thread's end of one parser thread, which does its batches in order. If it crashes or hangs, it is replaced. */
export class ParserClient {
  private pool: ThreadPool<ParseJob[], ParseResult[]>;
  private readonly staging = new StagingBuffers();
  private readonly links = new LinkDecoder();
  /** Settles when the thread has done all that it was given. */
  private done: Promise<unknown> = Promise.resolve();

  constructor(private readonly module: URL) {
    this.pool = this.startThread();
  }

  /** The thread may leave the last jobs undone. The time counts from when it can begin. */
  async parse(jobs: readonly ParseJob[], timeoutMs: number): Promise<ParseResult[]> {
    const { pool } = this;
    const turn = this.done.then(() => pool.loaded);
    const parsing = this.send(jobs);
    this.done = parsing.catch(() => undefined);
    let hasTimedOut = false;
    const timer = turn.then(() =>
      setTimeout(() => {
        hasTimedOut = true;
        this.pool = this.startThread();
        void pool.close();
      }, timeoutMs),
    );
    try {
      return (await parsing).map((result, at) => this.complete(result, jobs[at]));
    } catch (error) {
      throw hasTimedOut ? new JobTimeoutError() : error;
    } finally {
      void timer.then(clearTimeout);
    }
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private startThread(): ThreadPool<ParseJob[], ParseResult[]> {
    return new ThreadPool(this.module, {
      minThreads: 1,
      maxThreads: 1,
      concurrentTasksPerWorker: BATCHES_PER_THREAD,
      resourceLimits: RESOURCE_LIMITS,
    });
  }

  private send(jobs: readonly ParseJob[]): Promise<ParseResult[]> {
    return this.staging.lend(
      jobs.map(({ body }) => body),
      (joined) => {
        let end = 0;
        return this.pool.run(jobs.map((job) => ({ ...job, body: joined.subarray(end, (end += job.body.length)) })));
      },
    );
  }

  /** Puts back what the thread has left out. */
  private complete(result: ParseResult, { body }: ParseJob): ParseResult {
    if (result.kind !== 'page') return result;
    const { version, numberedLinks } = result;
    if (version.entry.raw.length === SAME_AS_BODY.length) version.entry.raw = body;
    if (numberedLinks) [result.links, result.numberedLinks] = [this.links.decode(numberedLinks), undefined];
    return result;
  }
}
