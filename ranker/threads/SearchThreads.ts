import {
  DamagedDataError,
  disableRuntimeTelemetry,
  DowserError,
  ThreadPool,
  UnknownFormatError,
} from '../../common/index.js';
import type { SearchSettings } from '../pipeline/api.js';
import { NoIndexError, RequestError } from '../retrieval/errors.js';
import type { SearchService } from '../service/SearchService.js';
import type { Call, Reply, ThreadMethod, ThreadSetup } from './searchThread.js';

/** Each thread has its next search at hand, so that it never waits for the main one. */
const CALLS_PER_THREAD = 2;
const ERROR_TYPES = [RequestError, NoIndexError, DamagedDataError, UnknownFormatError];

/** A SearchService in each of several threads, for a data folder on disk. */
export class SearchThreads implements Pick<SearchService, ThreadMethod> {
  readonly state = this.remote('state');
  readonly search = this.remote('search');
  readonly complete = this.remote('complete');
  readonly page = this.remote('page');
  /** How many calls keep every thread busy. */
  readonly concurrency: number;
  private readonly pool: ThreadPool<Call, Reply>;

  constructor(root: string, settings: SearchSettings, threads: number) {
    disableRuntimeTelemetry();
    this.concurrency = threads * CALLS_PER_THREAD;
    this.pool = new ThreadPool(new URL('./searchThread.js', import.meta.url), {
      workerData: { root, settings } satisfies ThreadSetup,
      minThreads: threads,
      maxThreads: threads,
      concurrentTasksPerWorker: CALLS_PER_THREAD,
    });
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private remote<Method extends ThreadMethod>(method: Method): SearchService[Method] {
    return (async (...parameters: unknown[]) => {
      const { value, failure } = await this.pool.run({ method, parameters });
      if (!failure) return value;
      // An error loses its class on the way between threads.
      const type = ERROR_TYPES.find(({ name }) => name === failure.name) ?? DowserError;
      throw Object.assign(Object.setPrototypeOf(new Error(), type.prototype) as Error, failure);
    }) as SearchService[Method];
  }
}
