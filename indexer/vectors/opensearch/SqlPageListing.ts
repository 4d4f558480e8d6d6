import { type PageRecord, readMeta, type SqlClient, SqlPageStore } from '../../../common/index.js';
import type { ListedPage, PageListing, PageVersion } from '../VectorStore.js';

const SELECT = `SELECT urls.id, url AS \`key\`, version AS sequence, page_rank AS pageRank FROM urls LEFT JOIN ranks USING (id)
  WHERE urls.id > ? AND kind = 'page' ORDER BY urls.id LIMIT 5000`;

/** The pages of a cluster's store, by the PageRank of its last ranking job. */
export class SqlPageListing implements PageListing {
  constructor(private readonly sql: SqlClient) {}

  async stamp(): Promise<string> {
    return JSON.stringify((await readMeta(this.sql, 'changes')) ?? 0);
  }

  async list(): Promise<ListedPage[]> {
    const pages = [];
    for await (const rows of this.sql.scan<PageVersion & { id: Buffer; pageRank: number | null }>(SELECT))
      for (const { key, sequence, pageRank } of rows) pages.push({ key, sequence, size: 1, rank: pageRank ?? 0 });
    return pages.sort((a, b) => b.rank - a.rank);
  }

  read(page: PageVersion): Promise<PageRecord | undefined> {
    return new SqlPageStore(this.sql).page(page);
  }
}
