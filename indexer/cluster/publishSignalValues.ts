import type { SqlClient, SqlValue } from '../../common/index.js';
import { withoutFallbacks } from '../signals/siteSignals.js';
import type { Pacer } from '../support/Pacer.js';
import type { PageTable } from './PageTable.js';

const CHUNK_PAGES = 10_000;
const SELECT = 'SELECT id, signal_values FROM signals WHERE id BETWEEN ? AND ?';
const UPSERT = 'INSERT INTO signals VALUES ? ON DUPLICATE KEY UPDATE signal_values = VALUES(signal_values)';

/** Writes the site-wide signals into `signals`. A page with nothing but fallbacks has no row. */
export async function publishSignalValues(
  sql: SqlClient,
  pages: PageTable,
  columns: Map<string, Float64Array>,
  pacer: Pacer,
): Promise<void> {
  for (let first = 0; first < pages.size; first += CHUNK_PAGES) {
    const end = Math.min(first + CHUNK_PAGES, pages.size);
    const rows = await sql.query<{ id: Buffer; signal_values: string }>(SELECT, pages.idOf(first), pages.idOf(end - 1));
    const published = new Map(rows.map((row) => [pages.find(row.id), row.signal_values]));
    const changed: SqlValue[][] = [];
    const emptied: Buffer[] = [];
    for (let page = first; page < end; page++) {
      const values = withoutFallbacks((name) => columns.get(name)?.[page]);
      const text = values && JSON.stringify(values);
      if (text === published.get(page)) continue;
      if (text) changed.push([pages.idOf(page), text]);
      else emptied.push(pages.idOf(page));
    }
    await sql.insert(UPSERT, changed);
    if (emptied.length > 0) await sql.query('DELETE FROM signals WHERE id IN (?)', emptied);
    await pacer.pause();
  }
  await sql.query('DELETE signals FROM signals LEFT JOIN pages USING (id) WHERE pages.id IS NULL');
}
