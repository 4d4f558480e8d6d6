import { DamagedDataError, DowserError, pause } from '../../common/index.js';
import type { CrawlOptions, CrawlSummary } from '../../crawler/index.js';
import type { IndexReport } from '../../indexer/index.js';
import { crawler } from './layers.js';
import { RefreshSchedule } from './RefreshSchedule.js';
import type { OpenIndexer, Setup } from './Setup.js';
import { waitForTurn } from './waitForTurn.js';

/** A timer stands still while the machine sleeps, and another process may refresh meanwhile. */
const LONGEST_SLEEP_MS = 60_000;

/** What to crawl, and where to. */
export interface CrawlJob extends Omit<CrawlOptions, 'backend' | 'signal'> {
  setup: Setup;
}

/** One crawl with an indexer that follows it. Times are milliseconds since 1970. */
export interface Round {
  isRefresh: boolean;
  startedAt: number;
  endedAt: number;
  summary?: CrawlSummary;
  report?: IndexReport;
  /** What ended it early. Pages that failed are in the summary. */
  error?: unknown;
}

export interface ScheduleOptions {
  /** The milliseconds between refreshes. Without it, there is only the first round. */
  every?: number;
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
  private readonly running = new Map<AbortController, Promise<unknown>>();

  constructor(private readonly openIndexer: (setup: Setup) => Promise<OpenIndexer>) {}

  /** One crawl, with no indexing. Throws BusyError if another crawler has the folder. */
  crawl(job: CrawlJob, signal?: AbortSignal): Promise<CrawlSummary> {
    return this.track(signal, (stop) => runCrawl(job, stop));
  }

  /** A round at once, which is a refresh if one is overdue, and then a refresh whenever one is due. */
  schedule(job: CrawlJob, { every, rebuild, signal, onRound, onScheduled }: ScheduleOptions = {}): Promise<void> {
    return this.track(signal, async (stop) => {
      const schedule = new RefreshSchedule(every ?? Infinity);
      const isOverdue = every !== undefined && (await timeLeft(schedule, job.setup)) === 0;
      for (let isFirst = true; !stop.aborted; isFirst = false) {
        const isRefresh = !isFirst || isOverdue || job.settings.refresh;
        const round = (this.lastRound = await this.runRound(job, isRefresh, isFirst && rebuild, stop));
        await onRound?.(round, isFirst);
        if (every === undefined) return;
        if (round.error) schedule.roundFailed(round.endedAt);
        else if (isRefresh) schedule.roundEnded(round.endedAt);
        await this.waitUntilDue(schedule, job.setup, stop, onScheduled);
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

  private async waitUntilDue(
    schedule: RefreshSchedule,
    setup: Setup,
    stop: AbortSignal,
    onScheduled: ScheduleOptions['onScheduled'],
  ): Promise<void> {
    for (let leftMs; !stop.aborted && (leftMs = await timeLeft(schedule, setup)) > 0;) {
      const dueAt = Date.now() + leftMs;
      if (Math.abs(dueAt - (this.nextRoundAt ?? 0)) > LONGEST_SLEEP_MS) onScheduled?.(dueAt);
      this.nextRoundAt = dueAt;
      await pause(Math.min(leftMs, LONGEST_SLEEP_MS), stop);
    }
    this.nextRoundAt = undefined;
  }

  /** Where another command holds the crawl or the index, the round follows it. */
  private async runRound(job: CrawlJob, isRefresh: boolean, rebuild = false, stop: AbortSignal): Promise<Round> {
    const startedAt = Date.now();
    const [crawlEnded, indexFailed] = [new AbortController(), new AbortController()];
    const signal = AbortSignal.any([stop, indexFailed.signal]);
    const onWait = (): void =>
      job.listener?.onNotice?.(`Another command is using ${job.setup.label}. The crawl follows it.`);
    const own = { ...job, settings: { ...job.settings, refresh: isRefresh } };
    const indexing = this.followCrawl(job.setup, rebuild, stop, crawlEnded.signal);
    indexing.catch(() => indexFailed.abort());
    const crawling = waitForTurn(() => runCrawl(own, signal), { signal, onWait }).finally(() => crawlEnded.abort());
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
    schedule.read(await (await setup.backend()).readStatus());
  } catch (error) {
    if (!(error instanceof DowserError)) throw error;
  }
  const now = Date.now();
  return schedule.dueAt(now) - now;
}

async function runCrawl({ setup, ...options }: CrawlJob, signal: AbortSignal): Promise<CrawlSummary> {
  const loss = setup.loss();
  if (loss?.parts.includes('pages')) {
    const hasSeeds = options.seeds.seeds.length > 0 || setup.holdsManual;
    const canRefresh = options.settings.refresh && !loss.parts.includes('crawl');
    if (!hasSeeds && !canRefresh) throw new DamagedDataError(loss.message);
    options.listener?.onNotice?.(`The stored pages are missing from ${setup.label}, so they are fetched again.`);
  }
  const crawl = setup.holdsManual ? (await import('./crawlManual.js')).crawlManual : (await crawler()).crawl;
  setup.announce('crawler');
  return setup.change((backend) => crawl({ ...options, backend, signal }), { signal });
}
