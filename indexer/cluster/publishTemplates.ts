import { type ContentSelectors, EXTRACTORS, hashText, rowId, type SqlClient } from '../../common/index.js';
import { learnTemplates, type Lesson, TemplateSampler } from '../signals/templateLearning.js';
import type { Pacer } from '../support/Pacer.js';
import type { StoredPages } from './StoredPages.js';

const UPSERT = `INSERT INTO templates VALUES ? ON DUPLICATE KEY UPDATE
  sample_id = VALUES(sample_id), line_hashes = VALUES(line_hashes), stamp = VALUES(stamp)`;

/** Keeps each host's row in `templates` equal to what its present pages teach. */
export async function publishTemplates(
  sql: SqlClient,
  pages: StoredPages,
  selectors: ContentSelectors,
  pacer: Pacer,
): Promise<void> {
  const known = new Map<string, number>();
  const select = 'SELECT id, sample_id FROM templates WHERE id > ? ORDER BY id LIMIT 10000';
  for await (const rows of sql.scan<{ id: Buffer; sample_id: number }>(select))
    for (const { id, sample_id: sampleId } of rows) known.set(id.toString('hex'), sampleId);

  const { keys, versions, hosts, hostNames, isPrivate } = pages.table;
  const sampler = new TemplateSampler();
  hosts.forEach((host, page) => sampler.offer(hostNames[host], keys[page], page, isPrivate[page] === 1));
  const due: Lesson[] = [];
  for (const [host, sample] of sampler.samples()) {
    const id = rowId(host).toString('hex');
    const records = sample.map((page) => [keys[page], versions[page]]);
    const sampleId = hashText(JSON.stringify([EXTRACTORS.fingerprint, selectors, records]));
    if (known.get(id) !== sampleId) due.push({ host, sample, sampleId });
    known.delete(id);
  }

  for await (const [host, { sampleId, lines }] of learnTemplates(due, pages.documents, pacer)) {
    const stamp = lines.length === 0 ? 0 : hashText(lines.join());
    await sql.insert(UPSERT, [[rowId(host), sampleId, JSON.stringify(lines), stamp]]);
  }
  for (const id of known.keys()) await sql.query('DELETE FROM templates WHERE id = ?', Buffer.from(id, 'hex'));
}
