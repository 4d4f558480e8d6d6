/** The status of a cluster's crawl: its counts come from the frontier, and its rates from what each crawler reports. */
import { compareText, type CrawlProgress, type CrawlStatus, pairsOf, type RedisClient } from '../../../common/index.js';
import { type CrawlPlan, EMPTY_PLAN } from '../CrawlPlan.js';
import { MAX_HOSTS, type PublishedStatus, REFRESHED_AT_KEY } from '../PublishedStatus.js';
import { type Tally, totalOf } from '../counts.js';
import { type Layout, readCounts } from './layout.js';
import { READ_STATUS, WRITE_REPORT } from './scripts.js';

type Report = Pick<CrawlStatus, 'running' | 'updatedAt' | 'progress' | 'history'>;
type StatusReply = [
  [plan: string | null, last: string | null],
  live: string[],
  total: string[],
  hosts: string[],
  hostCount: number,
];

const SUMMED = ['requests', 'errors', 'bytes', 'pagesPerSecond', 'latencyMs', 'memoryBytes'] as const;

export async function writeReport(
  redis: RedisClient,
  layout: Layout,
  crawler: string,
  status: CrawlStatus,
): Promise<void> {
  const { running, updatedAt, progress, history } = status;
  await redis.run(WRITE_REPORT, layout.control, [
    crawler,
    JSON.stringify({ running, updatedAt, progress, history } satisfies Report),
  ]);
}

export async function readStatus(redis: RedisClient, layout: Layout): Promise<PublishedStatus | undefined> {
  const [[plan, last], live, total, hosts, hostCount] = await redis.run<StatusReply>(READ_STATUS, layout.control, [
    MAX_HOSTS,
  ]);
  if (last === null) return undefined;
  const running = live.map((json) => JSON.parse(json) as Report).filter((report) => report.running);
  const reports = running.length > 0 ? running : [JSON.parse(last) as Report];
  const { pages, queued, statuses, failures } = totalOf(readCounts(total));
  const progress: CrawlProgress = { ...reports[0].progress, pages, queued, hosts: hostCount };
  for (const name of SUMMED) progress[name] = reports.reduce((sum, report) => sum + report.progress[name], 0);
  progress.latencyMs /= reports.length;
  const status: CrawlStatus = {
    running: running.length > 0,
    updatedAt: Math.max(...reports.map(({ updatedAt }) => updatedAt)),
    progress,
    statuses,
    failures,
    hosts: pairsOf(hosts)
      .map(([host, json]) => hostStatus(host, JSON.parse(json) as Tally))
      .filter((host) => Object.keys(host.statuses).length > 0)
      .sort((a, b) => b.pages - a.pages || compareText(a.host, b.host)),
    // That of the crawler that has run longest.
    history: reports.map(({ history }) => history).sort((a, b) => a[0].at - b[0].at)[0],
  };
  const refreshedAt = await redis.call<string | null>(['hget', `${layout.control}values`, REFRESHED_AT_KEY]);
  return {
    status,
    plan: plan === null ? EMPTY_PLAN : (JSON.parse(plan) as CrawlPlan),
    refreshedAt: Number(refreshedAt) || undefined,
  };
}

const hostStatus = (host: string, { pages, queued, statuses }: Tally): CrawlStatus['hosts'][number] => ({
  host,
  pages,
  queued,
  statuses,
});
