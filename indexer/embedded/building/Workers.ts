import { ThreadPool } from '../../../common/index.js';
import type { LinkTermsTask } from './linkTerms.js';
import * as tasks from './tasks.js';
import type * as threadTasks from './threadTasks.js';

/** A task with less input than this is done sooner than a thread could start. */
const SMALL_TASK_BYTES = 1 << 19;
/** Less is not worth sharing out among threads. */
export const LEAST_BATCH_BYTES = 2 << 20;
/** A roomy nursery collects the garbage of tokenising cheaply. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 48 };
const IDLE_THREAD_MS = 30_000;

/** Runs tasks in a pool of threads, which starts with the first large one. */
export class Workers {
  private pool?: ThreadPool<unknown, unknown>;

  constructor(readonly threads: number) {}

  /** Has the threads load meanwhile, if there will be enough work for them. */
  expect(bytes: number): void {
    if (this.pool || this.isSmall(bytes)) return;
    const wanted = Math.min(this.threads, Math.ceil(bytes / LEAST_BATCH_BYTES));
    for (let thread = 0; thread < wanted; thread++) this.inThread('wake', undefined).catch(() => undefined);
  }

  /** The task's bytes may be gone afterwards. */
  async segments(task: tasks.SegmentTask): Promise<tasks.BuiltSegments> {
    if (this.isSmall(task.bytes.length)) return tasks.segments(task);
    return this.inThread('segments', task, [task.bytes.buffer as ArrayBuffer]);
  }

  async linkTerms(task: LinkTermsTask): Promise<Uint8Array[]> {
    return this.isSmall(task.texts.length * 4) ? tasks.linkTerms(task) : this.inThread('linkTerms', task);
  }

  async close(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await pool?.close();
  }

  private isSmall(bytes: number): boolean {
    return bytes < SMALL_TASK_BYTES && !this.pool;
  }

  private async inThread<Result>(
    name: keyof typeof threadTasks,
    task: unknown,
    transferList?: ArrayBuffer[],
  ): Promise<Result> {
    const options = {
      minThreads: 0,
      maxThreads: this.threads,
      idleTimeout: IDLE_THREAD_MS,
      resourceLimits: RESOURCE_LIMITS,
    };
    this.pool ??= new ThreadPool(new URL('./threadTasks.js', import.meta.url), options);
    return (await this.pool.run(task, { name, transferList })) as Result;
  }
}
