import { type Cluster, SqlPageStore } from '../../common/index.js';
import { RedisBackend } from '../../crawler/index.js';
import { countUnindexed } from '../../indexer/index.js';
import { WEIGHING } from '../../ranker/index.js';
import { formatCount, formatNumber } from './counts.js';
import type { Setup } from './Setup.js';

/** The services verify their own bytes, so this checks that they agree. What is still on its way is no damage. */
export async function checkCluster(cluster: Cluster): ReturnType<Setup['check']> {
  const { redis, rabbit, sql } = cluster;
  await redis.requireDurability();
  const crawl = (await new RedisBackend(cluster).readStatus())?.status;
  const isStill = !crawl?.running && (await rabbit.lag('store')) === 0;
  const { pages, urls } = await new SqlPageStore(sql).count();
  const [dead, known] = [await rabbit.lag('dead'), crawl?.progress.pages ?? 0];
  const problems = [];
  if (dead > 0)
    problems.push(
      `${formatCount(dead, 'message is', 'messages are')} in the dead-letter queue. Run index --retry-dead.`,
    );
  if (isStill && pages !== known) {
    problems.push(
      `The frontier knows of ${formatCount(known, 'page')}, and the store has ${formatNumber(pages)}. Run crawl and then, if they still differ, crawl --refresh.`,
    );
  }
  const isFed = isStill && (await rabbit.lag('index')) + (await rabbit.lag('reindex')) === 0;
  const unindexed = isFed ? await countUnindexed(cluster, WEIGHING) : undefined;
  return {
    store: { pages, records: urls, problems, databaseChecked: isStill },
    indexProblems: unindexed
      ? [`The index lacks the current record of ${formatCount(unindexed, 'URL')}. Run index.`]
      : [],
  };
}
