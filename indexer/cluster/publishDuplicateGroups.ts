import type { SqlClient } from '../../common/index.js';
import { SKETCH_BYTES } from '../signals/sketch.js';
import { foldGroups } from '../signals/duplicateGroups.js';
import type { PageIndex } from '../opensearch/PageIndex.js';
import type { Pacer } from '../support/Pacer.js';
import type { PageTable } from './PageTable.js';

const CHUNK_PAGES = 2000;

/** Finds the near-identical pages by the sketches in their documents, and writes each one's fold into `ranks`. */
export async function publishFolds(sql: SqlClient, index: PageIndex, pages: PageTable, pacer: Pacer): Promise<void> {
  const { isLive, keys, titles } = pages;
  const groups = await foldGroups(
    { isLive, keys, readSketches: (some) => readSketches(index, pages, some) },
    titles,
    pacer,
  );
  // A fold goes by the least key in it, which stays when other groups come and go.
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

async function readSketches(index: PageIndex, pages: PageTable, some: Uint32Array): Promise<Uint8Array> {
  const sketches = Buffer.alloc(some.length * SKETCH_BYTES);
  for (let start = 0; start < some.length; start += CHUNK_PAGES) {
    const ids = Array.from(some.subarray(start, start + CHUNK_PAGES), (page) => pages.idOf(page).toString('hex'));
    const found = await index.read<string>(ids, 'sketch');
    // The id of a page that is not indexed yet stands in for its sketch, and is like no other.
    ids.forEach((id, at) => {
      const sketch = found.get(id)?.value;
      sketches.set(sketch === undefined ? Buffer.from(id) : Buffer.from(sketch, 'base64'), (start + at) * SKETCH_BYTES);
    });
  }
  return sketches;
}
