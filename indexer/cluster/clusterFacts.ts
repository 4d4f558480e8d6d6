import { type Cluster, type IndexStatus, readMeta, rowId } from '../../common/index.js';
import { documentId, readHead, type Weighing } from '../opensearch/documents.js';
import { isMissingIndex, PageIndex } from '../opensearch/PageIndex.js';
import type { PageFacts } from '../embedded/reading/facts.js';
import { findStale } from './findStale.js';
import type { RankingRecord } from './RankingJob.js';

/** Undefined before the first index. */
export async function readClusterIndexStatus(cluster: Cluster): Promise<Omit<IndexStatus, 'lag'> | undefined> {
  const index = new PageIndex(cluster);
  if (!(await index.identity())) return undefined;
  const ranking = await readMeta<RankingRecord>(cluster.sql, 'ranking');
  const { hosts = [], topPages = [], updatedAt = Date.now() } = ranking ?? {};
  const isFinished = ranking?.isSettled === true && ranking.changes === (await readMeta(cluster.sql, 'changes'));
  return { pages: await index.countPages(), ...(await index.measure()), updatedAt, isFinished, hosts, topPages };
}

/** Undefined if the URL with this key is not indexed as a page. */
export async function readClusterPageFacts(cluster: Cluster, key: string): Promise<PageFacts | undefined> {
  const found = await new PageIndex(cluster)
    .call<{ fields?: { head: string[] } }>(`_doc/${documentId(key)}?stored_fields=head`)
    .catch((error: Error) => (isMissingIndex(error) ? undefined : Promise.reject(error)));
  if (!found?.fields) return undefined;
  const { url, title, sequence, fields, signals } = readHead(found.fields.head[0]);
  const [rank] = await cluster.sql.query<NonNullable<PageFacts['rank']>>(
    `SELECT page_rank AS pageRank, incoming AS incomingLinks, (SELECT COUNT(*) FROM ranks) AS \`of\`,
      (SELECT COUNT(*) + 1 FROM ranks other WHERE other.page_rank > own.page_rank) AS place FROM ranks own WHERE id = ?`,
    rowId(key),
  );
  const [{ copies }] = await cluster.sql.query<{ copies: number }>(
    'SELECT COUNT(*) AS copies FROM ranks own JOIN ranks other USING (fold) WHERE own.id = ? AND fold > 0 AND other.id <> own.id',
    rowId(key),
  );
  return { url, title, sequence, isAlias: false, fields, currency: signals?.currency, copies, rank };
}

/** How many URLs of the store the index lacks the last record of. Undefined before the first index. */
export async function countUnindexed(cluster: Cluster, weighing: Weighing): Promise<number | undefined> {
  const index = new PageIndex(cluster);
  if (!(await index.identity())) return undefined;
  let count = 0;
  for await (const { behind } of findStale(cluster.sql, index, weighing)) count += behind.length;
  return count;
}
