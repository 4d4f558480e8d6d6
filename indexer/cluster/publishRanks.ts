import { compareText, hashText, type SqlClient, type SqlValue } from '../../common/index.js';
import type { LinkFindings, LinkPass } from '../signals/links/LinkPass.js';
import { creditedTexts } from '../signals/links/linkText.js';
import { ByteReader } from '../support/bytes.js';
import type { Pacer } from '../support/Pacer.js';
import type { StoredPages } from './StoredPages.js';

const CHUNK_PAGES = 1000;
/** A page is indexed again only if its adjusted PageRank has moved by this share, as that costs much and changes little. */
const ADJUSTED_RANK_TOLERANCE = 0.05;
const RANK_TOLERANCE = 0.001;

const UPSERT = `INSERT INTO ranks (id, page_rank, standing, incoming, link_texts, stamp) VALUES ? ON DUPLICATE KEY UPDATE
  page_rank = VALUES(page_rank), standing = VALUES(standing), incoming = VALUES(incoming),
  link_texts = VALUES(link_texts), stamp = VALUES(stamp)`;

interface RankRow {
  id: Buffer;
  page_rank: number;
  standing: number;
  incoming: number;
  stamp: number;
}

/** Writes each page's PageRank and link text into `ranks`, where the adjusted PageRank is called `standing`. */
export async function publishRanks(
  sql: SqlClient,
  { table, bucketStarts }: StoredPages,
  linkPass: LinkPass,
  pacer: Pacer,
): Promise<void> {
  const findings = await linkPass.findings();
  const select = 'SELECT id, page_rank, standing, incoming, stamp FROM ranks WHERE id BETWEEN ? AND ?';
  for (const [bucket, base] of bucketStarts.entries()) {
    const { bytes, starts } = linkPass.textsInto(bucket);
    const reader = new ByteReader(bytes);
    const bucketEnd = base + starts.length - 1;
    for (let first = base; first < bucketEnd; first += CHUNK_PAGES) {
      const end = Math.min(first + CHUNK_PAGES, bucketEnd);
      const rows = await sql.query<RankRow>(select, table.idOf(first), table.idOf(end - 1));
      const published = new Map(rows.map((row) => [table.find(row.id), row]));
      const changed: SqlValue[][] = [];
      for (let page = first; page < end; page++) {
        const credited = creditedTexts(reader, starts[page - base + 1], findings.isFarmed[page] === 1);
        // In an order that does not change with the votes.
        credited.sort(([a], [b]) => compareText(a, b));
        const row = rowOf(findings, page, JSON.stringify(credited), published.get(page));
        if (row) changed.push([table.idOf(page), ...row]);
      }
      await sql.insert(UPSERT, changed);
      await pacer.pause();
    }
  }
  await sql.query('DELETE ranks FROM ranks LEFT JOIN pages USING (id) WHERE pages.id IS NULL');
}

const isNear = (value: number, other: number, tolerance: number): boolean =>
  Math.abs(value - other) <= other * tolerance;

/** Undefined if the row that is published will do. */
function rowOf(
  { ranks, adjustedRanks, incoming }: LinkFindings,
  page: number,
  texts: string,
  old?: RankRow,
): SqlValue[] | undefined {
  const adjustedRank =
    old && isNear(adjustedRanks[page], old.standing, ADJUSTED_RANK_TOLERANCE)
      ? old.standing
      : Number(adjustedRanks[page].toPrecision(6));
  const stamp = hashText(`${adjustedRank} ${texts}`);
  const isSame =
    old?.stamp === stamp && old.incoming === incoming[page] && isNear(ranks[page], old.page_rank, RANK_TOLERANCE);
  return isSame ? undefined : [ranks[page], adjustedRank, incoming[page], texts, stamp];
}
