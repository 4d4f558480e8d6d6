import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compareText, DiskFileSystem, hashText, IntList, type SqlClient, type SqlValue } from '../../common/index.js';
import { ByteReader, ByteWriter } from '../support/bytes.js';
import { EDGE_BUDGET, LinkGraph, TEXT_BUDGET } from '../signals/links/LinkGraph.js';
import { creditedTexts } from '../embedded/building/linkTerms.js';
import { sortByDocument } from '../signals/links/sortByDocument.js';
import { Spill } from '../support/Spill.js';
import type { Pacer } from '../support/Pacer.js';
import type { PageTable } from './PageTable.js';

const CHUNK_LINKS = 50_000;
const CHUNK_PAGES = 1000;
/** Link texts are sorted by page in buckets, each of which has a scratch file open. */
const BUCKETS = { leastPages: 65_536, most: 512 };
/** A page is indexed again only if its standing has moved by this share, as that costs much and changes little. */
const STANDING_TOLERANCE = 0.05;
const RANK_TOLERANCE = 0.001;

const UPSERT = `INSERT INTO ranks (id, page_rank, standing, incoming, link_texts, stamp) VALUES ? ON DUPLICATE KEY UPDATE
  page_rank = VALUES(page_rank), standing = VALUES(standing), incoming = VALUES(incoming),
  link_texts = VALUES(link_texts), stamp = VALUES(stamp)`;

interface LinkRow {
  source_id: Buffer;
  target_id: Buffer;
  text: string;
}

interface RankRow {
  id: Buffer;
  page_rank: number;
  standing: number;
  incoming: number;
  stamp: number;
}

type Findings = Awaited<ReturnType<LinkGraph['rank']>> & { incoming: Uint32Array };

/** Streams the link graph from the page store, and publishes each page's PageRank and link text in `ranks`. */
export class StoredLinkPass {
  private readonly bucketPages: number;

  constructor(
    private readonly sql: SqlClient,
    private readonly pages: PageTable,
    private readonly pacer: Pacer,
  ) {
    this.bucketPages = Math.max(BUCKETS.leastPages, Math.ceil(pages.size / BUCKETS.most));
  }

  /** Resolves to the PageRank of each page. */
  async run(): Promise<Float32Array> {
    const { pages, bucketPages } = this;
    const folder = await mkdtemp(join(tmpdir(), 'dowser-links-'));
    const spill = (name: string, budget: number): Spill => new Spill(new DiskFileSystem(), join(folder, name), budget);
    const count = Math.ceil(pages.size / bucketPages);
    const edges = spill('edges', EDGE_BUDGET);
    const texts = Array.from({ length: count }, (_, bucket) => spill(`texts-${bucket}`, TEXT_BUDGET / count));
    try {
      const graph = new LinkGraph(pages.isLive, pages.flags, edges);
      for await (const rows of this.readLinks()) await this.addLinks(rows, graph, texts);
      const findings = { ...(await graph.rank(this.pacer)), incoming: graph.incoming };
      for (const [bucket, each] of texts.entries()) await this.publishBucket(bucket * bucketPages, each, findings);
      await this.sql.query('DELETE ranks FROM ranks LEFT JOIN pages USING (id) WHERE pages.id IS NULL');
      return findings.ranks;
    } finally {
      for (const each of [edges, ...texts]) await each.discard();
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** Each chunk has all the links of its pages. */
  private async *readLinks(): AsyncGenerator<LinkRow[], void, void> {
    const select = 'SELECT source_id, target_id, text FROM links WHERE source_id';
    for (let after: Buffer = Buffer.alloc(0); ;) {
      const rows = await this.sql.query<LinkRow>(
        `${select} > ? ORDER BY source_id, position LIMIT ${CHUNK_LINKS}`,
        after,
      );
      if (rows.length < CHUNK_LINKS) return yield rows;
      const last = (after = rows[rows.length - 1].source_id);
      yield rows
        .filter(({ source_id: id }) => !id.equals(last))
        .concat(await this.sql.query<LinkRow>(`${select} = ?`, last));
    }
  }

  private async addLinks(rows: LinkRow[], graph: LinkGraph, texts: Spill[]): Promise<void> {
    const { pages, bucketPages } = this;
    // Menus repeat the same links, so each distinct one is numbered.
    const numbers = new Map<string, number>();
    const distinct: { target: number; text: string }[] = [];
    const bySource = new Map<number, IntList>();
    for (const { source_id: sourceId, target_id: targetId, text } of rows) {
      const [source, target] = [pages.find(sourceId), pages.resolve(targetId)];
      if (source < 0 || target < 0) continue;
      const name = `${target} ${text}`;
      if (!numbers.has(name)) numbers.set(name, distinct.push({ target, text }) - 1);
      if (!bySource.has(source)) bySource.set(source, new IntList());
      bySource.get(source)?.push(numbers.get(name) as number);
    }
    const forEachDocument = (visit: (page: number, links: IntList) => void): void =>
      bySource.forEach((links, page) => visit(page, links));
    const votes = await graph.add(
      { forEachDocument },
      0,
      distinct.map(({ target }) => target),
    );
    const writers = new Map<number, ByteWriter>();
    distinct.forEach(({ target, text }, link) => {
      if (votes[link * 2] === 0) return;
      const bucket = Math.floor(target / bucketPages);
      const writer = writers.get(bucket) ?? new ByteWriter();
      writers.set(bucket, writer);
      for (const number of [target % bucketPages, votes[link * 2], votes[link * 2 + 1]]) writer.varint(number);
      writer.text(text);
    });
    for (const [bucket, writer] of writers) await texts[bucket].add(writer.take());
    await this.pacer.pause();
  }

  private async publishBucket(base: number, texts: Spill, findings: Findings): Promise<void> {
    const { sql, pages } = this;
    const size = Math.min(this.bucketPages, pages.size - base);
    const { bytes, starts } = sortByDocument(texts, size);
    const reader = new ByteReader(bytes);
    for (let first = 0; first < size; first += CHUNK_PAGES) {
      const end = Math.min(first + CHUNK_PAGES, size);
      const select = 'SELECT id, page_rank, standing, incoming, stamp FROM ranks WHERE id BETWEEN ? AND ?';
      const rows = await sql.query<RankRow>(select, pages.idOf(base + first), pages.idOf(base + end - 1));
      const published = new Map(rows.map((row) => [pages.find(row.id), row]));
      const changed: SqlValue[][] = [];
      for (let doc = first; doc < end; doc++) {
        const page = base + doc;
        // In an order that does not change with the votes.
        const credited = creditedTexts(reader, starts[doc + 1], findings.isFarmed[page] === 1).sort(([a], [b]) =>
          compareText(a, b),
        );
        const row = rowOf(findings, page, JSON.stringify(credited), published.get(page));
        if (row) changed.push([pages.idOf(page), ...row]);
      }
      await sql.insert(UPSERT, changed);
      await this.pacer.pause();
    }
  }
}

const isNear = (value: number, other: number, tolerance: number): boolean =>
  Math.abs(value - other) <= other * tolerance;

/** Undefined if the row that is published will do. */
function rowOf(
  { ranks, standings, incoming }: Findings,
  page: number,
  texts: string,
  old?: RankRow,
): SqlValue[] | undefined {
  const standing =
    old && isNear(standings[page], old.standing, STANDING_TOLERANCE)
      ? old.standing
      : Number(standings[page].toPrecision(6));
  const stamp = hashText(`${standing} ${texts}`);
  const isSame =
    old?.stamp === stamp && old.incoming === incoming[page] && isNear(ranks[page], old.page_rank, RANK_TOLERANCE);
  return isSame ? undefined : [ranks[page], standing, incoming[page], texts, stamp];
}
