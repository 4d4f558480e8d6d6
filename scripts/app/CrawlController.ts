import {
  DamagedDataError,
  DowserError,
  errorCode,
  pause,
  type RefreshKind,
  refreshKindOf,
  refreshSettings,
} from '../../common/index.js';
import type { CrawlSummary } from '../../crawler/index.js';
import type { IndexReport } from '../../indexer/index.js';
import type { CrawlJob } from './CrawlJob.js';
import { crawler } from './layers.js';
import { RefreshSchedule } from './RefreshSchedule.js';
import { RoundLog } from './RoundLog.js';
import type { OpenIndexer, Setup } from './Setup.js';
import type { Crawl, Steering } from './Steering.js';
import { waitForTurn } from './waitForTurn.js';

/** A timer stands still while the machine sleeps, and another process may refresh meanwhile. */
const LONGEST_SLEEP_MS = 60_000;

/** One crawl with an indexer that follows it. Times are milliseconds since 1970. */
export interface Round {
  /** A full one. */
  isRefresh: boolean;
  startedAt: number;
  endedAt: number;
  summary?: CrawlSummary;
  report?: IndexReport;
  /** What ended it early. Pages that failed are in the summary. */
  error?: unknown;
}

export interface ScheduleOptions {
  /** The milliseconds between refreshes. */
  every?: number;
  /** The milliseconds from any refresh to the next quick one. */
  quickEvery?: number;
  /** With it, a round also follows each order and each change of the settings. With none of these three, there is one round. */
  steering?: Steering;
  /** The first round builds the index anew. */
  rebuild?: boolean;
  signal?: AbortSignal;
  /** It ends the schedule by throwing. */
  onRound?: (round: Round, isFirst: boolean) => Promise<void> | void;
  onScheduled?: (dueAt: number) => void;
}

/** Starts, schedules and stops the crawls of one process. Between rounds it holds no lock. */
export class CrawlController {
  lastRound?: Round;
  /** Set while it waits for a scheduled refresh. */
  nextRoundAt?: number;
  /** A steered schedule is running. */
  takesOrders = false;
  private readonly running = new Map<AbortController, Promise<unknown>>();

  constructor(private readonly openIndexer: (setup: Setup) => Promise<OpenIndexer>) {}

  /** One crawl, with no indexing. Throws BusyError if another crawler has the folder. */
  crawl(job: CrawlJob, signal?: AbortSignal, steering?: Steering): Promise<CrawlSummary> {
    return this.track(signal, async (stop) => {
      const summary = await crawlAndLog(job, runCrawl, stop, steering);
      if (!summary) throw new DowserError('Stopped before the crawl began. Run the same command again.');
      return summary;
    });
  }

  /** A round at once, which is a refresh if one is overdue, and then a refresh whenever one is due. */
  schedule(first: CrawlJob, options: ScheduleOptions = {}): Promise<void> {
    const { every, quickEvery = Infinity, steering, rebuild, signal, onRound } = options;
    this.takesOrders = steering !== undefined;
    return this.track(signal, async (stop) => {
      const schedule = new RefreshSchedule(every ?? Infinity);
      const isOverdue = every !== undefined && (await timeLeft(schedule, first.setup)) === 0;
      let due = isOverdue ? 'full' : refreshKindOf(first.settings);
      let quickDueAt = Infinity;
      for (let isFirst = true; !stop.aborted; isFirst = false) {
        const job = (await steering?.beginRound()) ?? first;
        const own = { ...job, settings: { ...job.settings, ...refreshSettings(due) } };
        const round = (this.lastRound = await this.runRound(own, isFirst && rebuild, stop, steering));
        await onRound?.(round, isFirst);
        if (every === undefined && quickEvery === Infinity && !steering) return;
        if (isFirst || due || round.isRefresh) quickDueAt = round.endedAt + quickEvery;
        if (round.error && due !== 'quick') schedule.roundFailed(round.endedAt);
        else if (round.isRefresh) schedule.roundEnded(round.endedAt);
        due = await this.waitForNextRound(schedule, quickDueAt, job.setup, stop, options);
      }
    });
  }

  /** Ends every crawl and schedule, with everything so far kept. */
  async stop(): Promise<void> {
    for (const stop of this.running.keys()) stop.abort();
    await Promise.allSettled(this.running.values());
  }

  private track<Result>(
    signal: AbortSignal | undefined,
    work: (stop: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const stop = new AbortController();
    const working = work(signal ? AbortSignal.any([signal, stop.signal]) : stop.signal).finally(() =>
      this.running.delete(stop),
    );
    this.running.set(stop, working);
    return working;
  }

  /** Resolves to the refresh that is due, and to none for news from the operator. */
  private async waitForNextRound(
    schedule: RefreshSchedule,
    quickDueAt: number,
    setup: Setup,
    stop: AbortSignal,
    { every, steering, onScheduled }: ScheduleOptions,
  ): Promise<RefreshKind | undefined> {
    let hasNews = false;
    for (
      let leftMs;
      !stop.aborted && !hasNews && (leftMs = every === undefined ? Infinity : await timeLeft(schedule, setup)) > 0;
    ) {
      const dueAt = Date.now() + leftMs;
      if (every !== undefined && Math.abs(dueAt - (this.nextRoundAt ?? 0)) > LONGEST_SLEEP_MS) {
        onScheduled?.(dueAt);
        if (setup.cluster) await new RoundLog(setup).announceNext(dueAt).catch(unlessUnwritable);
      }
      if (every !== undefined) this.nextRoundAt = dueAt;
      const sleepMs = Math.min(leftMs, quickDueAt - Date.now(), LONGEST_SLEEP_MS);
      if (sleepMs <= 0) return 'quick';
      if (steering) hasNews = await steering.waitForNews(sleepMs, stop);
      else await pause(sleepMs, stop);
    }
    this.nextRoundAt = undefined;
    return hasNews ? undefined : 'full';
  }

  /** Where another command holds the crawl or the index, the round follows it. */
  private async runRound(job: CrawlJob, rebuild = false, stop: AbortSignal, steering?: Steering): Promise<Round> {
    const startedAt = Date.now();
    const [crawlEnded, indexFailed] = [new AbortController(), new AbortController()];
    const signal = AbortSignal.any([stop, indexFailed.signal]);
    const onWait = (): void =>
      job.listener?.onNotice?.(`Another command is using ${job.setup.label}. The crawl follows it.`);
    let isRefresh = refreshKindOf(job.settings) === 'full';
    const crawlInTurn: Crawl = (own, interruption) => {
      isRefresh ||= refreshKindOf(own.settings) === 'full';
      return waitForTurn(() => runCrawl(own, interruption), { signal: interruption, onWait });
    };
    const indexing = this.followCrawl(job.setup, rebuild, stop, crawlEnded.signal);
    indexing.catch(() => indexFailed.abort());
    const crawling = crawlAndLog(job, crawlInTurn, signal, steering).finally(() => crawlEnded.abort());
    const [indexed, crawled] = await Promise.allSettled([indexing, crawling]);
    return {
      isRefresh,
      startedAt,
      endedAt: Date.now(),
      summary: crawled.status === 'fulfilled' ? crawled.value : undefined,
      report: indexed.status === 'fulfilled' ? indexed.value : undefined,
      error: [indexed, crawled].find((result) => result.status === 'rejected')?.reason,
    };
  }

  private async followCrawl(
    setup: Setup,
    rebuild: boolean,
    signal: AbortSignal,
    finish: AbortSignal,
  ): Promise<IndexReport | undefined> {
    // An `index --follow` never gives the lock up, but does the work.
    const isDone = async (): Promise<boolean> => {
      const index = finish.aborted && !rebuild ? (await setup.reports.status()).index : undefined;
      return index?.lag === 0 && index.isFinished;
    };
    const indexer = await waitForTurn(() => this.openIndexer(setup), { signal, isDone });
    if (!indexer) return undefined;
    return indexer.follow({ rebuild, signal, finish }).finally(() => indexer.close());
  }
}

/** A status that cannot be read now leaves the schedule as it was. The round reports the cause. */
async function timeLeft(schedule: RefreshSchedule, setup: Setup): Promise<number> {
  try {
    schedule.read(await setup.readCrawl());
  } catch (error) {
    if (!(error instanceof DowserError)) throw error;
  }
  const now = Date.now();
  return schedule.dueAt(now) - now;
}

async function crawlAndLog(
  job: CrawlJob,
  crawl: Crawl,
  signal: AbortSignal,
  steering?: Steering,
): Promise<CrawlSummary | undefined> {
  const round = { isRefresh: false, startedAt: Date.now() };
  let isConfirmed = false;
  const noting: Crawl = (own, stop) => {
    round.isRefresh ||= refreshKindOf(own.settings) !== undefined;
    isConfirmed ||= own.settings.confirmRemovals;
    return crawl(own, stop);
  };
  const summary = await (steering ? steering.run(refreshKindOf(job.settings), noting, signal) : noting(job, signal));
  if (summary)
    await new RoundLog(job.setup).record(summary, round, round.isRefresh || isConfirmed).catch(unlessUnwritable);
  return summary;
}

/** A crawl has not failed because the note of it could not be written. */
function unlessUnwritable(error: unknown): void {
  if (!(error instanceof DowserError) && !errorCode(error)) throw error;
}

async function runCrawl({ setup, ...options }: CrawlJob, signal: AbortSignal): Promise<CrawlSummary> {
  const loss = setup.loss();
  if (loss?.parts.includes('pages')) {
    const hasSeeds = options.seeds.seeds.length > 0 || setup.holdsManual;
    const canRefresh = refreshKindOf(options.settings) === 'full' && !loss.parts.includes('crawl');
    if (!hasSeeds && !canRefresh) throw new DamagedDataError(loss.message);
    options.listener?.onNotice?.(`The stored pages are missing from ${setup.label}, so they are fetched again.`);
  }
  const crawl = setup.holdsManual ? (await import('./crawlManual.js')).crawlManual : (await crawler()).crawl;
  setup.announce('crawler');
  return setup.change((backend) => crawl({ ...options, backend, signal }), { signal });
}
