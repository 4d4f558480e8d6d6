import {
  allOver,
  type Cluster,
  type ContentSelectors,
  type Identity,
  type RetryOptions,
  pause,
  retry,
  readMeta,
  StorageService,
  selectorsIn,
} from '../../common/index.js';
import type { Weighing } from '../opensearch/documents.js';
import { DocumentBuilder } from '../opensearch/DocumentBuilder.js';
import { PageIndex } from '../opensearch/PageIndex.js';
import type { FollowOptions } from '../embedded/updating/Indexer.js';
import type { IndexProgress, IndexReport, UpdateOptions } from '../embedded/updating/IndexUpdate.js';
import { IndexingService, type IndexingSetting } from './IndexingService.js';
import { RankingJob } from './RankingJob.js';
import { RankingSchedule } from './RankingSchedule.js';

/** An index that another indexer has just made refuses searches for a moment. */
const INDEX_START_MS = 3000;
const LOCK_POLL_MS = 200;
const QUIET_POLLS = 10;
const FOLLOW_POLL_MS = 1000;
/** Pages that keep coming, or that cannot be indexed, must not keep a run from ending. */
const MOST_FRUITLESS_ROUNDS = 3;
const MOST_ROUNDS = 10;
const LEAST_BACKLOG = 500;

/** One indexer of a cluster. Any number share the queues, and one at a time runs the ranking job. */
export class ClusterIndexer {
  private readonly setting: IndexingSetting;
  private readonly storage: StorageService;
  private readonly indexing: IndexingService;
  private pagesBefore = 0;

  private constructor(
    cluster: Cluster,
    selectors: ContentSelectors,
    weighing: Weighing,
    notify?: RetryOptions['notify'],
  ) {
    this.setting = {
      cluster,
      index: new PageIndex(cluster),
      builder: new DocumentBuilder(),
      selectors,
      weighing,
      notify,
    };
    this.storage = new StorageService(cluster, notify);
    this.indexing = new IndexingService(this.setting, () => this.ensureIndex());
  }

  /** Throws if a service is down. From then on, they are waited for. */
  static async open(
    cluster: Cluster,
    selectors: Partial<ContentSelectors>,
    weighing: Weighing,
    notify?: RetryOptions['notify'],
  ): Promise<ClusterIndexer> {
    const indexer = new ClusterIndexer(cluster, selectorsIn(selectors), weighing, notify);
    await allOver([cluster.rabbit.lag('index'), readMeta(cluster.sql, 'identity'), indexer.setting.index.identity()]);
    return indexer;
  }

  /** Stores and indexes what waits, ranks, and resolves when the index agrees with the store. */
  async update({ rebuild = false, signal, onProgress }: UpdateOptions = {}): Promise<IndexReport> {
    const patience = { signal, notify: this.setting.notify };
    const job = new RankingJob(this.setting, signal);
    const progress: IndexProgress = { step: 'reading', done: 0, total: 0 };
    const report = (changes: Partial<IndexProgress>): void => onProgress?.({ ...Object.assign(progress, changes) });
    const feed = async (): Promise<void> => {
      const { index, cluster } = this.setting;
      const { rabbit } = cluster;
      const [before, total] = [
        this.indexing.counts.indexed,
        (await rabbit.lag('index')) + (await rabbit.lag('reindex')),
      ];
      this.indexing.onWritten = () =>
        report({ step: 'indexing', total, done: Math.min(total, this.indexing.counts.indexed - before) });
      const hasBacklog = total >= LEAST_BACKLOG;
      if (hasBacklog) await index.setBacklog(true);
      await this.indexing.drain(signal, hasBacklog && this.pagesBefore + before === 0);
      if (hasBacklog) await index.setBacklog(false);
      signal?.throwIfAborted();
    };
    let [isRebuildDue, rebuilt] = [rebuild, false];
    const rankAndSettle = async (): Promise<void> => {
      // Before the pages are indexed, so that most are built just once.
      report({ step: 'linking', done: 0, total: 0 });
      rebuilt = (await job.rank(isRebuildDue)) || rebuilt;
      isRebuildDue = false;
      for (
        let round = 0, least = Infinity, fruitless = 0;
        round < MOST_ROUNDS && fruitless < MOST_FRUITLESS_ROUNDS;
        round++
      ) {
        await feed();
        const stale = await job.reconcile();
        if (stale === 0) return;
        // Other indexers may have the last of them in hand.
        if (stale >= least) await pause(FOLLOW_POLL_MS * ++fruitless, signal);
        least = Math.min(least, stale);
      }
      await feed();
    };
    const run = async (): Promise<IndexReport> => {
      await this.ensureIndex(rebuild);
      report({});
      await this.storage.drain(signal);
      for (let polls = 1; !(await job.ifFree(rankAndSettle)); polls++) {
        if (polls === QUIET_POLLS) patience.notify?.('Waiting for the indexer that is running the ranking job...');
        await allOver([feed(), pause(LOCK_POLL_MS, signal)]);
      }
      return this.takeReport(rebuilt);
    };
    await this.begin(rebuild, signal);
    return retry(run, patience).catch((error: Error) =>
      Promise.reject(signal?.aborted ? (signal.reason as Error) : error),
    );
  }

  /** Indexes pages as they come, and ranks now and then, until `signal` or `finish` is aborted. */
  async follow({
    rebuild = false,
    signal,
    finish,
    onUpdate,
    onProgress,
  }: FollowOptions): Promise<IndexReport | undefined> {
    const failed = new AbortController();
    const ending = AbortSignal.any([signal, finish, failed.signal].filter((each) => each !== undefined));
    let report: IndexReport | undefined;
    await this.begin(rebuild, signal);
    this.indexing.onWritten = () => {};
    const loops = [
      this.storage.follow(ending, signal),
      this.indexing.follow(ending, signal),
      this.keepRanking(rebuild, ending, (each) => onUpdate?.((report = each))),
    ];
    await allOver(loops.map((loop) => loop.finally(() => failed.abort())));
    if (signal?.aborted) return report;
    try {
      report = await this.update({ signal, onProgress });
      onUpdate?.(report);
    } catch (error) {
      if (!signal?.aborted) throw error;
    }
    return report;
  }

  private async keepRanking(
    rebuild: boolean,
    signal: AbortSignal,
    onUpdate: (report: IndexReport) => void,
  ): Promise<void> {
    const { index, notify } = this.setting;
    const schedule = new RankingSchedule();
    let [isRebuildDue, isFirst] = [rebuild, true];
    const round = async (): Promise<void> => {
      const job = new RankingJob(this.setting, signal);
      const startedAt = performance.now();
      const isLost = (await index.identity()) === undefined;
      if (!isLost && (startedAt < schedule.dueAt || (!isFirst && !(await job.isDue())))) return;
      await this.ensureIndex();
      const hasRun = await job.ifFree(async () => {
        await job.rank(isRebuildDue);
        [isRebuildDue, isFirst] = [false, false];
        await job.reconcile();
      });
      schedule.record(startedAt, performance.now());
      if (hasRun || this.indexing.counts.indexed > 0) onUpdate(await this.takeReport(false));
    };
    try {
      for (; !signal.aborted; await pause(FOLLOW_POLL_MS, signal)) await retry(round, { signal, notify });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  private async begin(mayReplace: boolean, signal?: AbortSignal): Promise<void> {
    const { index, notify } = this.setting;
    const count = (): Promise<number> => this.ensureIndex(mayReplace).then(() => index.countPages());
    this.pagesBefore = await retry(count, { signal, notify, quietMs: INDEX_START_MS });
  }

  private async ensureIndex(mayReplace = false): Promise<void> {
    const { cluster, index } = this.setting;
    await index.ensure(((await readMeta<Identity>(cluster.sql, 'identity')) as Identity).id, mayReplace);
  }

  /** What this process has done since the last report. */
  private async takeReport(rebuilt: boolean): Promise<IndexReport> {
    const { index } = this.setting;
    const { counts, problems } = this.indexing;
    // An indexer may have been killed amid a backlog.
    await index.setBacklog(false);
    await index.refresh();
    const pages = await index.countPages();
    const removed = Math.max(0, this.pagesBefore + counts.created - pages);
    const report = {
      pages,
      indexed: counts.indexed,
      removed,
      segments: (await index.measure()).segments,
      sequence: 0,
      rebuilt,
      problems: [...problems],
    };
    [this.pagesBefore, counts.indexed, counts.created] = [pages, 0, 0];
    problems.clear();
    return report;
  }
}
