import type { SqlClient, UrlRow } from '../../common/index.js';
import type { Weighing } from '../opensearch/documents.js';
import type { PageIndex } from '../opensearch/PageIndex.js';
import { pageStamp, type PageStamps, configStamp, readIndexConfig } from './indexConfig.js';

const SELECT = `SELECT urls.id, kind, urls.version, ranks.stamp AS rank_stamp, fold, templates.stamp AS template_stamp,
  signal_values FROM urls LEFT JOIN pages ON pages.id = urls.id LEFT JOIN ranks ON ranks.id = urls.id
  LEFT JOIN templates ON templates.id = pages.host_id LEFT JOIN signals ON signals.id = urls.id
  WHERE urls.id > ? AND urls.version > 0 ORDER BY urls.id LIMIT 2000`;

export interface StaleRows {
  /** The index lacks their last record. */
  behind: Buffer[];
  /** It has that, but with another rank, link text, duplicate group, signal, template or config. */
  outdated: Buffer[];
}

/** Compares the index with the page store, row by row. */
export async function* findStale(sql: SqlClient, index: PageIndex, weighing: Weighing): AsyncGenerator<StaleRows> {
  const config = await readIndexConfig(sql);
  const stamp = config && configStamp(config, weighing);
  await index.refresh();
  for await (const rows of sql.scan<Pick<UrlRow, 'id' | 'kind' | 'version'> & PageStamps>(SELECT)) {
    const documents = await index.read<number>(
      rows.map(({ id }) => id.toString('hex')),
      'stamp',
    );
    const stale: StaleRows = { behind: [], outdated: [] };
    for (const row of rows) {
      const { version = 0, value } = documents.get(row.id.toString('hex')) ?? {};
      if (version < row.version) stale.behind.push(row.id);
      else if (version === row.version && row.kind === 'page' && stamp && value !== pageStamp(stamp, row))
        stale.outdated.push(row.id);
    }
    yield stale;
  }
}
