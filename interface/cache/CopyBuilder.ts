import PQueue from 'p-queue';
import { decodeDocument, errorCode, JobTimeoutError, type PageRecord, ThreadPool } from '../../common/index.js';
import { HttpError, overloaded } from '../http/HttpError.js';
import type { Searcher } from '../config/dependencies.js';
import type { Options } from '../config/options.js';
import type { ArchivedPage } from './Archive.js';
import { blocksAsHtml } from './blocksAsHtml.js';
import type { Copy, CopyJob } from './copyJob.js';

const MAX_WAITING = 8;
const MAX_HEAP_MB = 768;
const IDLE_MS = 60_000;

/**
 * Builds cached copies one at a time, in a thread with limits, so that no page can stall or crash the server.
 * The thread starts on demand, ends when idle, and never keeps the process alive.
 */
export class CopyBuilder {
  private readonly queue = new PQueue({ concurrency: 1 });
  private thread?: ThreadPool<CopyJob, Copy>;

  constructor(
    private readonly options: Pick<Options, 'maxCachedSize' | 'cachedTimeout' | 'synonyms'>,
    private readonly searcher: Pick<Searcher, 'synonyms'>,
  ) {}

  async build({ page, record }: ArchivedPage, query: string, passage: string): Promise<Copy> {
    if (this.queue.size >= MAX_WAITING) throw overloaded('requests for cached copies');
    const { maxCachedSize, cachedTimeout, synonyms = this.searcher.synonyms } = this.options;
    // Of another type than HTML, only the text is shown.
    const length = (record.header.type ?? 'html') === 'html' ? record.rawLength : record.parsedLength;
    if (length > maxCachedSize * 2 ** 20) throw tooCostly(`is larger than ${maxCachedSize} MiB`);
    const job: CopyJob = {
      url: page.url,
      ...markupOf(record),
      language: page.language,
      query,
      passage,
      synonyms,
    };
    const startBy = performance.now() + cachedTimeout * 1000;
    const isBehindOthers = this.queue.pending > 0;
    return this.queue.add(() => {
      if (isBehindOthers && performance.now() > startBy) throw overloaded('requests for cached copies');
      return this.run(job);
    });
  }

  private async run(job: CopyJob): Promise<Copy> {
    const resourceLimits = { maxOldGenerationSizeMb: MAX_HEAP_MB };
    this.thread ??= new ThreadPool(new URL('./copyThread.js', import.meta.url), {
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: IDLE_MS,
      resourceLimits,
    });
    try {
      return await this.thread.run(job, { timeoutMs: this.options.cachedTimeout * 1000 });
    } catch (error) {
      if (error instanceof JobTimeoutError) throw tooCostly(`takes more than ${this.options.cachedTimeout} s to build`);
      // Deep nesting overflows the stack, which is a RangeError.
      if (errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY' || error instanceof RangeError)
        throw tooCostly('is too complex');
      throw error;
    }
  }
}

/** A document of another type than HTML is shown as its text. */
function markupOf(record: PageRecord): Pick<CopyJob, 'html' | 'encoding'> {
  const { type = 'html', encoding } = record.header;
  // A view would take the whole buffer behind it across.
  if (type === 'html') return { html: new Uint8Array(record.raw), encoding };
  return { html: new TextEncoder().encode(blocksAsHtml(decodeDocument(record.parsed).blocks)), encoding: 'UTF-8' };
}

function tooCostly(reason: string): HttpError {
  return new HttpError(422, 'too_large', `That page ${reason}. Open the page itself instead.`);
}
