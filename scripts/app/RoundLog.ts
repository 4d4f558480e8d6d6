import type { RoundReport, UrlFilter } from '../../common/index.js';
import type { CrawlSummary, FailedLogin, HeldBack } from '../../crawler/index.js';
import { crawler } from './layers.js';
import type { Setup } from './Setup.js';

const EXAMPLES = 3;
/** Each takes a pass over the page store. */
const MAX_SITES_LISTED = 10;

export type WithPages<Trouble> = Trouble & { filter: UrlFilter; examples: string[] };

/** The last round, and what waits for the operator since. */
export interface LoggedRound extends Pick<CrawlSummary, 'end' | 'queued' | 'failedSeeds'> {
  report: RoundReport;
  heldBack: WithPages<HeldBack>[];
  failedLogins: WithPages<FailedLogin>[];
}

/** Keeps the last round with the data, so that any server shows it, whichever process crawled. */
export class RoundLog {
  constructor(private readonly setup: Setup) {}

  read(): Promise<LoggedRound | undefined> {
    return this.setup.notes.read('round');
  }

  /** `hasReviewed`: it looked at every page that an earlier round held back. */
  async record(
    summary: CrawlSummary,
    { isRefresh, startedAt }: Pick<RoundReport, 'isRefresh' | 'startedAt'>,
    hasReviewed: boolean,
  ): Promise<void> {
    const { pages, added, requests, end, queued, failedSeeds } = summary;
    const isStopped = end === 'stopped';
    const last = await this.read().catch(() => undefined);
    const isNew = (old: HeldBack): boolean => summary.heldBack.some(({ host }) => host === old.host);
    // Of a cluster's crawlers only one reviews a round, and the others must not wipe out what it found.
    const supersedes = !isStopped && (last?.report.endedAt ?? 0) <= startedAt;
    const earlier = hasReviewed && supersedes ? [] : (last?.heldBack.filter((old) => !isNew(old)) ?? []);
    const round: LoggedRound = {
      report: { isRefresh, startedAt, endedAt: Date.now(), pages, added, requests, isStopped },
      end,
      queued,
      failedSeeds: failedSeeds.slice(0, MAX_SITES_LISTED),
      heldBack: [
        ...(await this.withPages(summary.heldBack, 'kept')),
        ...(await this.withPages(earlier, 'kept')).filter(({ examples }) => examples.length > 0),
      ],
      failedLogins:
        supersedes || summary.failedLogins.length > 0
          ? await this.withPages(summary.failedLogins, 'failed')
          : (last?.failedLogins ?? []),
    };
    await this.setup.notes.update('round', () => round);
  }

  async nextRoundAt(): Promise<number | undefined> {
    const dueAt = await this.setup.notes.read<number>('next');
    return dueAt && dueAt > Date.now() ? dueAt : undefined;
  }

  async announceNext(dueAt: number): Promise<void> {
    await this.setup.notes.update('next', () => dueAt);
  }

  private async withPages<Trouble extends { host: string }>(
    troubles: Trouble[],
    status: UrlFilter['status'],
  ): Promise<WithPages<Trouble>[]> {
    const listed = [];
    for (const [at, trouble] of troubles.entries()) {
      const filter = { status, host: trouble.host };
      const urls =
        at < MAX_SITES_LISTED ? await (await crawler()).listUrls((await this.setup.backend()).pages, filter) : [];
      listed.push({ ...trouble, filter, examples: urls.slice(0, EXAMPLES).map(({ url }) => url) });
    }
    return listed;
  }
}
