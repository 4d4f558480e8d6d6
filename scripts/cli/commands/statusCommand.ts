import {
  type CrawlStatus,
  type IndexStatus,
  reportSettings,
  ServiceError,
  type Status,
  type StatusCounts,
  type UrlStatus,
} from '../../../common/index.js';
import { describeCluster } from '../clusterText.js';
import type { CommandContext } from '../CommandContext.js';
import { ownSiteHint, STATUS_LABELS } from '../crawlText.js';
import { formatBytes, formatCount, formatNumber, formatTable } from '../format.js';
import { formatNextCommand, warnOfLoss } from '../nextCommand.js';

const MAX_HOST_ROWS = 30;
const NOT_SKIPPED: readonly string[] = ['stored', 'queued', 'sitemap', 'failed'];

export async function run(context: CommandContext): Promise<void> {
  const { json } = context.settings.read(reportSettings);
  warnOfLoss(context, { needsCrawlState: true });
  const status = await context.setup.reports.status();
  const { crawl, index, cluster } = status;
  const problems = cluster?.problems ?? [];
  // What a service that is down would have told is not known to be missing.
  const noCrawl =
    problems.length > 0 || context.setup.loss()
      ? []
      : [`Crawl: none yet. Run: ${formatNextCommand(context, 'crawl', 'https://example.org')}`];
  const lines = [
    ...(crawl ? describeCrawl(crawl, status.storeBytes) : noCrawl),
    ...(index || problems.length === 0 ? [describeIndex(index, formatNextCommand(context, 'index'))] : []),
    ...(cluster ? describeCluster(cluster) : []),
    ...describeHosts(status),
    ...(status.isManual ? [ownSiteHint('crawl')] : []),
  ];
  context.terminal.report(json, status, lines);
  if (problems.length > 0) throw new ServiceError(problems.join(' '));
}

const formatTime = (time: number): string => new Date(time).toLocaleString('sv');

const skippedOf = (statuses: StatusCounts): [string, number][] =>
  Object.entries(statuses).filter(([status]) => !NOT_SKIPPED.includes(status));

function listCounts(heading: string, counts: [string, number][]): string[] {
  const items = counts.sort((a, b) => b[1] - a[1]).map(([label, count]) => `${formatNumber(count)} ${label}`);
  return items.length > 0 ? [`  ${heading}: ${items.join(', ')}`] : [];
}

function describeCrawl(
  { running, updatedAt, progress, statuses, failures }: CrawlStatus,
  storeBytes: number,
): string[] {
  const activity = running
    ? `running at ${formatNumber(progress.pagesPerSecond)} pages/s`
    : `last ran ${formatTime(updatedAt)}`;
  return [
    `Crawl: ${formatCount(progress.pages, 'page')} (${formatBytes(storeBytes)}), ${formatNumber(progress.queued)} queued, ${formatCount(progress.hosts, 'host')}; ${activity}`,
    ...listCounts(
      'Skipped',
      skippedOf(statuses).map(([status, count]) => [STATUS_LABELS[status as UrlStatus], count]),
    ),
    ...listCounts('Failed', Object.entries(failures)),
  ];
}

function describeIndex(index: IndexStatus | null, indexCommand: string): string {
  if (!index) return `Index: none yet. After a crawl, run: ${indexCommand}`;
  const { pages, bytes, segments, updatedAt, lag, isFinished } = index;
  const state = lag === 0 && isFinished ? 'up to date' : `behind the crawl. Run: ${indexCommand}`;
  return `Index: ${formatCount(pages, 'page')} (${formatBytes(bytes)}) in ${formatCount(segments, 'segment')}; built ${formatTime(updatedAt)}; ${state}`;
}

function describeHosts({ crawl, index }: Status): string[] {
  if (!crawl || crawl.hosts.length === 0) return [];
  const indexed = new Map(index?.hosts.map(({ host, pages }) => [host, pages]));
  const rows = crawl.hosts.slice(0, MAX_HOST_ROWS).map(({ host, pages, queued, statuses }) => {
    const skipped = skippedOf(statuses).reduce((sum, [, count]) => sum + count, 0);
    return [host, pages, indexed.get(host) ?? 0, queued, statuses.failed ?? 0, skipped];
  });
  const more = crawl.hosts.length > MAX_HOST_ROWS ? ['More hosts are listed with --json.'] : [];
  return ['', ...formatTable([['Host', 'Stored', 'Indexed', 'Queued', 'Failed', 'Skipped'], ...rows]), ...more];
}
