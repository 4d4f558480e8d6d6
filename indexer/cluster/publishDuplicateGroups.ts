import type { SqlClient } from '../../common/index.js';
import type { Pacer } from '../support/Pacer.js';
import type { PageTable } from './PageTable.js';

/** Writes each page's duplicate group into `ranks`, where it is called `fold`. */
export async function publishDuplicateGroups(
  sql: SqlClient,
  pages: PageTable,
  groups: Uint32Array,
  pacer: Pacer,
): Promise<void> {
  const { keys } = pages;
  // A group goes by the least key in it, which stays when other groups come and go.
  const names = new Map<number, number>();
  groups.forEach((group, page) => group > 0 && names.set(group, Math.min(names.get(group) ?? Infinity, keys[page])));
  for await (const rows of sql.scan<{ id: Buffer; fold: number }>(
    'SELECT id, fold FROM ranks WHERE id > ? ORDER BY id LIMIT 10000',
  )) {
    const changed = new Map<number, Buffer[]>();
    for (const { id, fold } of rows) {
      const name = names.get(groups[pages.find(id)]) ?? 0;
      if (name !== fold && !changed.get(name)?.push(id)) changed.set(name, [id]);
    }
    await sql.transaction(async (session) => {
      for (const [name, ids] of changed) await session.query('UPDATE ranks SET fold = ? WHERE id IN (?)', name, ids);
    });
    await pacer.pause();
  }
}
