import {
  type ContentSelectors,
  EXTRACTORS,
  hashText,
  PageRefusedError,
  rowId,
  type SqlClient,
  SqlPageStore,
} from '../../common/index.js';
import { readPage } from '../embedded/building/readPage.js';
import type { Pacer } from '../support/Pacer.js';
import { repeatedLines, Sample, type SampledPage, sampledPage } from '../signals/templates.js';
import type { PageTable } from './PageTable.js';

const UPSERT = `INSERT INTO templates VALUES ? ON DUPLICATE KEY UPDATE
  sample_id = VALUES(sample_id), line_hashes = VALUES(line_hashes), stamp = VALUES(stamp)`;

/** Keeps each host's row in `templates` equal to what its present pages teach, from the same sample as an embedded index. */
export async function learnTemplates(
  sql: SqlClient,
  pages: PageTable,
  selectors: ContentSelectors,
  pacer: Pacer,
): Promise<void> {
  const known = new Map<string, number>();
  const select = 'SELECT id, sample_id FROM templates WHERE id > ? ORDER BY id LIMIT 10000';
  for await (const rows of sql.scan<{ id: Buffer; sample_id: number }>(select))
    for (const { id, sample_id: sampleId } of rows) known.set(id.toString('hex'), sampleId);

  for (const [host, { sequences: sampled }] of takeSamples(pages)) {
    const id = rowId(pages.hostNames[host]);
    const sampleId = hashText(
      JSON.stringify([
        EXTRACTORS.fingerprint,
        selectors,
        sampled.map((page) => [pages.keys[page], pages.versions[page]]),
      ]),
    );
    const isKnown = known.get(id.toString('hex')) === sampleId;
    known.delete(id.toString('hex'));
    if (isKnown) continue;
    const lines = repeatedLines(
      await readSample(
        sql,
        sampled.map((page) => pages.idOf(page)),
        selectors,
        pacer,
      ),
    );
    await sql.insert(UPSERT, [[id, sampleId, JSON.stringify(lines), lines.length === 0 ? 0 : hashText(lines.join())]]);
  }
  for (const id of known.keys()) await sql.query('DELETE FROM templates WHERE id = ?', Buffer.from(id, 'hex'));
}

/** By host number; a sample's `sequences` are page numbers. Private pages teach only a host that has no others. */
function takeSamples(pages: PageTable): [number, Sample][] {
  const [open, closed] = [new Map<number, Sample>(), new Map<number, Sample>()];
  pages.hosts.forEach((host, page) => {
    const samples = pages.flags[page] ? closed : open;
    if (!samples.has(host)) samples.set(host, new Sample());
    samples.get(host)?.offer(pages.keys[page], page);
  });
  return [...new Map([...closed, ...open])].filter(([, sample]) => sample.canTeach);
}

async function readSample(
  sql: SqlClient,
  ids: Buffer[],
  selectors: ContentSelectors,
  pacer: Pacer,
): Promise<SampledPage[]> {
  const sampled: SampledPage[] = [];
  for await (const record of new SqlPageStore(sql).entries(ids)) {
    try {
      if (record.kind === 'page') sampled.push(sampledPage(await readPage(record, selectors)));
    } catch (error) {
      if (!(error instanceof PageRefusedError)) throw error;
    }
    await pacer.pause();
  }
  return sampled;
}
