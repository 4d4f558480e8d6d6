import { ThreadPool } from '../../common/index.js';
import type { LinkTermsTask } from '../links/linkTerms.js';
import * as tasks from './tasks.js';

/** A task with less input than this is done sooner than a thread could start. */
const SMALL_TASK_BYTES = 1 << 17;
/** A roomy nursery collects the garbage of tokenising cheaply. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 96 };
const IDLE_THREAD_MS = 30_000;

/** Runs tasks in a pool of threads, which starts with the first large one. */
export class Workers {
  private pool?: ThreadPool<unknown, unknown>;

  constructor(readonly threads: number) {}

  async segment(task: tasks.SegmentTask): Promise<tasks.BuiltSegment> {
    const bytes = task.pages.reduce((sum, page) => sum + page.bytes.length, 0);
    return this.isSmall(bytes) ? tasks.segment(task) : this.inThread('segment', task);
  }

  async linkTerms(task: LinkTermsTask): Promise<Uint8Array[]> {
    return this.isSmall(task.texts.length) ? tasks.linkTerms(task) : this.inThread('linkTerms', task);
  }

  async close(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await pool?.close();
  }

  private isSmall(bytes: number): boolean {
    return bytes < SMALL_TASK_BYTES && !this.pool;
  }

  private async inThread<Result>(name: keyof typeof tasks, task: unknown): Promise<Result> {
    const options = {
      minThreads: 0,
      maxThreads: this.threads,
      idleTimeout: IDLE_THREAD_MS,
      resourceLimits: RESOURCE_LIMITS,
    };
    this.pool ??= new ThreadPool(new URL('./tasks.js', import.meta.url), options);
    return (await this.pool.run(task, { name })) as Result;
  }
}
