import { type Cluster, DataFolder, writeMeta } from '../../../../common/index.js';
import { PageIndex } from '../../../../indexer/index.js';
import { OpenSearchSource, SearchService } from '../../../../ranker/index.js';
import { figure, median, percentile, printHeader, printRow } from '../harness/figures.js';
import { bytesIn, installDebianPackages, type Workspace } from '../harness/Workspace.js';
import { writeTexts } from '../speed/corpus.js';
import { serveDocsWeb } from '../speed/docsWeb.js';
import { typed } from '../speed/queries.js';
import type { BenchServices } from './BenchServices.js';

const MERGE_LIMIT_MS = 3600_000;

/** What a page of the seven documentation sites costs on a cluster, beside what it costs in a folder. */
export async function measureCosts(workspace: Workspace, services: BenchServices): Promise<void> {
  await installDebianPackages(['nginx']);
  const crawl = ['crawl', ...(await serveDocsWeb(workspace)).values(), '--max-pages', 0];
  const data = new DataFolder(workspace.emptyFolder('costs'));
  const { cluster, flags } = services.newCluster();
  const redisBefore = await redisBytes(cluster);
  let pages = 0;
  printHeader(
    'Step',
    'Pages',
    'Seconds',
    ...Object.keys(services.processorSeconds()).map((name) => `${name}, ms a page`),
  );
  const step = async (name: string, command: (string | number)[]): Promise<void> => {
    const before = services.processorSeconds();
    const finished = await workspace.dowser(command);
    pages = finished.pages;
    const spent = Object.entries(services.processorSeconds()).map(
      ([user, seconds]) => (1000 * (seconds - before[user])) / pages,
    );
    printRow(name, String(pages), finished.seconds, ...spent);
  };
  for (const [place, where] of Object.entries({ embedded: ['--data', data.root], cluster: flags }))
    for (const command of [crawl, ['index']]) await step(`${command[0]}, ${place}`, [...command, ...where]);
  // The store seems to have changed, so the whole job runs, and finds nothing to index.
  await writeMeta(cluster.sql, 'changes', 0);
  await step('ranking job alone', ['index', ...flags]);

  printHeader('Data', 'For each page');
  const index = new PageIndex(cluster);
  const tables = await tableBytes(cluster);
  const [{ urls, links }] = await cluster.sql.query<{ urls: number; links: number }>(
    'SELECT (SELECT COUNT(*) FROM urls) urls, (SELECT COUNT(*) FROM links) links',
  );
  printRow('Known URLs, links', `${figure(urls / pages)}, ${figure(links / pages)}`);
  const printSize = (name: string, bytes: number): void => printRow(name, `${figure(bytes / pages / 1000)} kB`);
  printSize('Embedded folder', bytesIn(data.root));
  printSize('Redis memory', (await redisBytes(cluster)) - redisBefore);
  printSize(
    'MariaDB',
    tables.reduce((sum, { bytes }) => sum + bytes, 0),
  );
  for (const { name, bytes } of tables.slice(0, 3)) printSize(`MariaDB, ${name}`, bytes);
  await index.call('_flush', { method: 'POST' });
  printSize('OpenSearch, just built', (await index.measure()).bytes);
  await index.call('_forcemerge?max_num_segments=1', { method: 'POST', timeoutMs: MERGE_LIMIT_MS });
  await index.refresh();
  printSize('OpenSearch, merged', (await index.measure()).bytes);

  printHeader('Search with snippets', 'Median, ms', '99th percentile, ms');
  const queries = (await writeTexts(data, workspace.path('texts'))).map(typed);
  const searchers = { embedded: SearchService.over(data), cluster: new SearchService(new OpenSearchSource(cluster)) };
  for (const [place, service] of Object.entries(searchers)) {
    const times: number[] = [];
    // Half of the queries warm it up, so that no answer comes from a cache.
    for (const half of [0, 1]) {
      times.length = 0;
      for (const query of queries.filter((_, at) => at % 2 === half))
        times.push((await service.search({ query })).tookMs);
    }
    printRow(place, median(times), percentile(times, 0.99));
    service.close();
  }
  await cluster.close();
}

async function redisBytes({ redis }: Cluster): Promise<number> {
  return Number(/used_memory:(\d+)/.exec(await redis.call<string>(['info', 'memory']))?.[1]);
}

/** The largest first. */
async function tableBytes({ sql }: Cluster): Promise<{ name: string; bytes: number }[]> {
  const select = `SELECT table_name AS name, data_length + index_length AS bytes FROM information_schema.tables
    WHERE table_schema = DATABASE() ORDER BY bytes DESC`;
  for (const { name } of await sql.query<{ name: string }>(select)) await sql.query('ANALYZE TABLE ??', name);
  return sql.query(select);
}
