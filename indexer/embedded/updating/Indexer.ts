import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ContentSelectors,
  type DataFolder,
  InputError,
  type LogPosition,
  PageLogReader,
  selectorsIn,
} from '../../../common/index.js';
import { Workers } from '../building/Workers.js';
import { type IndexReport, IndexUpdate, type UpdateOptions } from './IndexUpdate.js';

const DEFAULT_BATCH_BYTES = 14 << 20;
const DEFAULT_POLL_MS = 500;
const LEAST_LINK_PASS_INTERVAL_MS = 5000;
/** While following, link passes are spaced so that they take about one part in this many of the time. */
const LINK_PASS_SPACING = 10;

export interface IndexerSettings extends Partial<ContentSelectors> {
  /** Worker threads. Default: 1. */
  threads?: number;
  /** How many bytes of parsed pages make a segment, at most. More means less merging, and more memory in each thread. */
  batchBytes?: number;
}

export interface FollowOptions extends Omit<UpdateOptions, 'purge'> {
  /** Abort it when the crawl has ended: the rest of the log is indexed, the link pass runs, and `follow` resolves. */
  finish?: AbortSignal;
  /** Called after each publication. */
  onUpdate?: (report: IndexReport) => void;
  pollMs?: number;
}

/** Keeps the index of a data folder in step with its page log. The caller sees to it that only one runs. */
export class Indexer {
  private readonly log: PageLogReader;

  constructor(
    private readonly data: DataFolder,
    private readonly settings: IndexerSettings = {},
  ) {
    this.log = new PageLogReader(data);
  }

  /** Indexes what is new in the page log, merges, runs the link pass and publishes. */
  async update(options: UpdateOptions = {}): Promise<IndexReport> {
    const position = this.log.position();
    if (!position) throw new InputError(`There are no stored pages in ${this.data.root}. Run crawl first.`);
    return this.withWorkers((workers) => this.prepare(workers, position, options).run(true));
  }

  /**
   * Publishes new pages as they are stored, and runs the link pass now and then. It waits if there is no page log yet.
   * It resolves when `signal` or `finish` is aborted, to the last report if there was one.
   */
  follow(options: FollowOptions): Promise<IndexReport | undefined> {
    const { signal, finish, onUpdate, pollMs = DEFAULT_POLL_MS } = options;
    const ending = AbortSignal.any([signal, finish].filter((each) => each !== undefined));
    return this.withWorkers(async (workers) => {
      let report: IndexReport | undefined;
      let logId = '';
      let isFinished = false;
      let linkPassDueAt = 0;
      try {
        while (!signal?.aborted) {
          const isLast = finish?.aborted ?? false;
          const position = this.log.position();
          const startedAt = performance.now();
          const finishes = isLast || startedAt >= linkPassDueAt;
          const hasNews = position?.lastSequence !== report?.sequence || position?.id !== logId;
          if (position && (hasNews || (finishes && !isFinished))) {
            const rebuild = options.rebuild && !report;
            report = await this.prepare(workers, position, { ...options, rebuild }).run(finishes);
            [logId, isFinished] = [position.id, finishes];
            const spacing = (performance.now() - startedAt) * LINK_PASS_SPACING;
            if (finishes) linkPassDueAt = performance.now() + Math.max(spacing, LEAST_LINK_PASS_INTERVAL_MS);
            onUpdate?.(report);
          }
          if (isLast) break;
          await sleep(pollMs, undefined, { signal: ending }).catch(() => undefined);
        }
      } catch (error) {
        if (!signal?.aborted || error !== signal.reason) throw error;
      }
      return report;
    });
  }

  private prepare(workers: Workers, position: LogPosition, options: UpdateOptions): IndexUpdate {
    const { batchBytes = DEFAULT_BATCH_BYTES } = this.settings;
    const { data, log } = this;
    return new IndexUpdate(
      { data, log, position, workers, selectors: selectorsIn(this.settings), batchBytes },
      options,
    );
  }

  private async withWorkers<Result>(work: (workers: Workers) => Promise<Result>): Promise<Result> {
    const workers = new Workers(this.settings.threads ?? 1);
    try {
      return await work(workers);
    } finally {
      await workers.close();
    }
  }
}
