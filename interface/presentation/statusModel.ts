import type { CrawlStatus, Status } from '../../common/index.js';

const MAX_HOST_ROWS = 25;
const NOT_SKIPPED: readonly string[] = ['stored', 'queued', 'sitemap', 'failed'];

export interface Chart {
  /** For an SVG polyline in a box of 100 by 100. */
  points: string;
  /** The number of pages at the top of the box. */
  ceiling: number;
  first: { at: number; pages: number };
  last: { at: number; pages: number };
}

export interface HostRow {
  host: string;
  stored: number;
  indexed: number;
  queued: number;
  failed: number;
  /** Of all PageRank, in percent. */
  rankShare: number;
}

export interface StatusModel extends Status {
  chart?: Chart;
  failures: [kind: string, count: number][];
  skipped: [reason: string, count: number][];
  hostRows: HostRow[];
}

export function statusModel(status: Status): StatusModel {
  const { crawl } = status;
  const largestFirst = (counts: Record<string, number> = {}): [string, number][] =>
    Object.entries(counts)
      .filter(([, count]) => count > 0)
      .sort((a, b) => b[1] - a[1]);
  return {
    ...status,
    chart: chartOf(crawl?.history ?? []),
    failures: largestFirst(crawl?.failures),
    skipped: largestFirst(crawl?.statuses).filter(([reason]) => !NOT_SKIPPED.includes(reason)),
    hostRows: hostRows(status),
  };
}

function chartOf(history: CrawlStatus['history']): Chart | undefined {
  if (history.length < 2) return undefined;
  const [first, last] = [history[0], history[history.length - 1]];
  const most = Math.max(...history.map(({ pages }) => pages), 1);
  const step = 2 * 10 ** Math.max(Math.floor(Math.log10(most / 4)), 0);
  const ceiling = Math.ceil(most / step) * step;
  const points = history.map(({ at, pages }) => {
    const x = (100 * (at - first.at)) / Math.max(last.at - first.at, 1);
    return `${x.toFixed(2)},${(100 - (100 * pages) / ceiling).toFixed(2)}`;
  });
  return { points: points.join(' '), ceiling, first, last };
}

/** By PageRank; hosts that are not indexed yet follow by size. */
function hostRows({ crawl, index }: Status): HostRow[] {
  const crawled = new Map(crawl?.hosts.map((row) => [row.host, row]));
  const indexed = new Map(index?.hosts.map((row) => [row.host, row]));
  const allRank = [...indexed.values()].reduce((sum, { pageRank }) => sum + pageRank, 0) || 1;
  return [...new Set([...indexed.keys(), ...crawled.keys()])].slice(0, MAX_HOST_ROWS).map((host) => ({
    host,
    stored: crawled.get(host)?.pages ?? indexed.get(host)?.pages ?? 0,
    indexed: indexed.get(host)?.pages ?? 0,
    queued: crawled.get(host)?.queued ?? 0,
    failed: crawled.get(host)?.statuses.failed ?? 0,
    rankShare: (100 * (indexed.get(host)?.pageRank ?? 0)) / allRank,
  }));
}
