import { type ContentSelectors, IntList, rowId, type SqlClient, SqlPageStore } from '../../common/index.js';
import { readDocuments } from '../embedded/building/readDocuments.js';
import type { IndexedPage } from '../IndexedPage.js';
import { readHead } from '../opensearch/documents.js';
import type { PageIndex } from '../opensearch/PageIndex.js';
import type { DocumentReader, LinkBatch, PageSet } from '../signals/PageSet.js';
import { SKETCH_BYTES } from '../signals/sketch.js';
import type { PageTable } from './PageTable.js';

const CHUNK_LINKS = 50_000;
const CHUNK_PAGES = 2000;
/** Each bucket may have a scratch file open. */
const BUCKETS = { leastPages: 65_536, most: 512 };

interface LinkRow {
  source_id: Buffer;
  target_id: Buffer;
  text: string;
}

/** The pages of a cluster's store, as the signals read them. */
export class StoredPages implements PageSet {
  readonly size: number;
  readonly isLive: Uint8Array;
  readonly keys: Float64Array;
  readonly isPrivate: Uint8Array;
  readonly hosts: Uint32Array;
  readonly hostNames: string[];
  readonly bucketStarts: number[] = [];

  constructor(
    readonly table: PageTable,
    private readonly sql: SqlClient,
    private readonly index: PageIndex,
    private readonly selectors: ContentSelectors,
  ) {
    this.size = table.size;
    this.isLive = new Uint8Array(table.size).fill(1);
    this.keys = table.keys;
    this.isPrivate = table.isPrivate;
    this.hosts = table.hosts;
    this.hostNames = table.hostNames;
    const bucketPages = Math.max(BUCKETS.leastPages, Math.ceil(this.size / BUCKETS.most));
    for (let start = 0; start < this.size; start += bucketPages) this.bucketStarts.push(start);
  }

  /** From the documents in OpenSearch, since a page's title and fields are settled as it is indexed. */
  async *labels(): AsyncGenerator<[number, IndexedPage]> {
    for (let start = 0; start < this.size; start += CHUNK_PAGES) {
      const count = Math.min(CHUNK_PAGES, this.size - start);
      const ids = Array.from({ length: count }, (_, at) => this.table.idOf(start + at).toString('hex'));
      for (const [id, { value }] of await this.index.read<string>(ids, 'head_column'))
        if (value) yield [this.table.find(Buffer.from(id, 'hex')), readHead(Buffer.from(value, 'base64').toString())];
    }
  }

  readonly documents: DocumentReader = (pages) => {
    const records = new SqlPageStore(this.sql).entries(pages.map((page) => this.table.idOf(page)));
    return readDocuments(records, this.selectors, ({ key }) => this.table.find(rowId(key)));
  };

  async *linkBatches(): AsyncGenerator<LinkBatch, void, void> {
    const select = 'SELECT source_id, target_id, text FROM links WHERE source_id';
    for (let after: Buffer = Buffer.alloc(0); ;) {
      const rows = await this.sql.query<LinkRow>(
        `${select} > ? ORDER BY source_id, position LIMIT ${CHUNK_LINKS}`,
        after,
      );
      if (rows.length < CHUNK_LINKS) return yield this.batchOf(rows);
      // The limit may have cut the last page's links short.
      const last = (after = rows[rows.length - 1].source_id);
      const ofLast = await this.sql.query<LinkRow>(`${select} = ?`, last);
      yield this.batchOf(rows.filter(({ source_id: id }) => !id.equals(last)).concat(ofLast));
    }
  }

  /** From the documents in OpenSearch, since a sketch is made as a page is indexed. */
  async readSketches(pages: Uint32Array): Promise<Uint8Array> {
    const sketches = Buffer.alloc(pages.length * SKETCH_BYTES);
    for (let start = 0; start < pages.length; start += CHUNK_PAGES) {
      const ids = Array.from(pages.subarray(start, start + CHUNK_PAGES), (page) =>
        this.table.idOf(page).toString('hex'),
      );
      const found = await this.index.read<string>(ids, 'sketch');
      // The id of a page that is not indexed yet stands in for its sketch, and is like no other.
      ids.forEach((id, at) => {
        const sketch = found.get(id)?.value;
        sketches.set(
          sketch === undefined ? Buffer.from(id) : Buffer.from(sketch, 'base64'),
          (start + at) * SKETCH_BYTES,
        );
      });
    }
    return sketches;
  }

  private batchOf(rows: LinkRow[]): LinkBatch {
    const numbers = new Map<string, number>();
    const targets: number[] = [];
    const texts: string[] = [];
    const bySource = new Map<number, IntList>();
    for (const { source_id: sourceId, target_id: targetId, text } of rows) {
      const [source, target] = [this.table.find(sourceId), this.table.resolve(targetId)];
      if (source < 0 || target < 0) continue;
      const name = `${target} ${text}`;
      if (!numbers.has(name)) {
        numbers.set(name, targets.length);
        targets.push(target);
        texts.push(text);
      }
      if (!bySource.has(source)) bySource.set(source, new IntList());
      bySource.get(source)?.push(numbers.get(name) as number);
    }
    return {
      targets,
      forEachPage: (visit) => bySource.forEach((links, page) => visit(page, links)),
      writeText: (link, writer) => writer.text(texts[link]),
    };
  }
}
