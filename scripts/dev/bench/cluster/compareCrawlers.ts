import { figure, printHeader, printRow } from '../harness/figures.js';
import type { Workspace } from '../harness/Workspace.js';
import { startWeb } from '../scale/generatedWeb.js';
import type { BenchServices } from './BenchServices.js';

const CRAWLERS = [1, 2, 3, 4];
/** By the end of the warm-up every host has been asked for robots.txt and its sitemap, which are no pages. */
const SLOW = { latencyMs: 500, warmUpPages: 2500, measuredMs: 20_000 };

/** The rate on 1,000 slow hosts, with the default manners of the public web and the default concurrency. */
export async function compareCrawlers(workspace: Workspace, services: BenchServices): Promise<void> {
  const web = await startWeb(workspace, 1000, SLOW.latencyMs);
  const crawl = ['crawl', '--seeds', web.seedsFile, '--max-pages', 0, '--delay', 1, '--per-host', 1, '--threads', 1];
  const rateOf = async (count: number, flags: string[]): Promise<number> => {
    const crawlers = Array.from({ length: count }, () => workspace.startDowser([...crawl, ...flags]));
    await Promise.race([web.untilServed(SLOW.warmUpPages), ...crawlers.map(({ finished }) => finished)]);
    const rate = await web.rate(SLOW.measuredMs);
    await Promise.all(crawlers.map((crawler) => crawler.stop()));
    return rate;
  };
  printHeader('Crawlers', 'Pages a second', 'Against the embedded crawler');
  const embedded = await rateOf(1, ['--data', workspace.emptyFolder('slow')]);
  printRow('embedded', embedded, '');
  for (const count of CRAWLERS) {
    const rate = await rateOf(count, services.newCluster().flags);
    printRow(count, rate, `${figure(rate / embedded)}×`);
  }
  await web.server.stop();
}
