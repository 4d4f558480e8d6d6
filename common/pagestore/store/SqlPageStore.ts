import type { SqlClient } from '../../platform/services/SqlClient.js';
import type { AliasEntry, LogRecord, PageEntry, PageRecord } from '../records.js';
import type { PageHeader } from '../../document/Page.js';
import { decodeMessage } from '../messageCodec.js';
import type { IncomingLink, PageStore, RecordName, UrlHistory } from './PageStore.js';
import { rowId, type UrlRow } from '../../platform/services/tables.js';

/** Few, since each may be a large page. */
const PAGES_AT_ONCE = 16;
/** Many, since `links` has no index by target. */
const TARGETS_AT_ONCE = 10_000;

/** Reads the pages of a cluster. */
export class SqlPageStore implements PageStore {
  constructor(private readonly sql: SqlClient) {}

  async page({ key, sequence }: RecordName): Promise<PageRecord | undefined> {
    const select = 'SELECT bytes FROM page_parts WHERE id = ? AND version = ? ORDER BY part';
    const parts = await this.sql.query<{ bytes: Buffer }>(select, rowId(key), sequence);
    return parts.length === 0 ? undefined : pageOf(parts.map(({ bytes }) => bytes));
  }

  async histories(keys: readonly string[]): Promise<Map<string, UrlHistory>> {
    const select = 'SELECT urls.*, header FROM urls LEFT JOIN pages USING (id) WHERE id IN (?)';
    const rows =
      keys.length === 0 ? [] : await this.sql.query<UrlRow & { header: string | null }>(select, keys.map(rowId));
    return new Map(rows.map((row) => [row.url, historyOf(row)]));
  }

  async *allHistories(): AsyncGenerator<[string, UrlHistory]> {
    const select = 'SELECT urls.*, header FROM urls LEFT JOIN pages USING (id) WHERE id > ? ORDER BY id LIMIT 2000';
    for await (const rows of this.sql.scan<UrlRow & { header: string | null }>(select))
      for (const row of rows) yield [row.url, historyOf(row)];
  }

  async *linksTo(keys: ReadonlySet<string>): AsyncGenerator<IncomingLink> {
    const select = `SELECT urls.url AS target, pages.url, text FROM links
      JOIN pages ON pages.id = source_id JOIN urls ON urls.id = target_id WHERE target_id IN (?)`;
    for (const ids = [...keys].map(rowId); ids.length > 0;)
      yield* await this.sql.query<IncomingLink>(select, ids.splice(0, TARGETS_AT_ONCE));
  }

  async *current(): AsyncGenerator<PageEntry | AliasEntry> {
    const select = "SELECT id FROM urls WHERE id > ? AND kind <> 'none' ORDER BY id LIMIT 1000";
    for await (const rows of this.sql.scan<{ id: Buffer }>(select)) {
      for await (const record of this.entries(rows.map(({ id }) => id))) {
        if (record.kind === 'page' || record.kind === 'alias') yield record;
      }
    }
  }

  /** The last page, alias or deletion of each of these rows. */
  async *entries(ids: readonly Buffer[]): AsyncGenerator<LogRecord> {
    const select = `SELECT urls.id, url, kind, urls.version, alias_of, bytes FROM urls
      LEFT JOIN page_parts ON page_parts.id = urls.id AND page_parts.version = urls.version
      WHERE urls.id IN (?) AND urls.version > 0 ORDER BY urls.id, part`;
    for (let start = 0; start < ids.length; start += PAGES_AT_ONCE) {
      const rows = await this.sql.query<UrlRow & { bytes: Buffer }>(select, ids.slice(start, start + PAGES_AT_ONCE));
      while (rows.length > 0) {
        const [{ id, url: key, kind, version: sequence, alias_of: target }] = rows;
        const parts = rows.splice(0, rows.findLastIndex((row) => row.id.equals(id)) + 1);
        if (kind === 'page') yield pageOf(parts.map(({ bytes }) => bytes));
        else yield target === null ? { kind: 'deletion', key, sequence } : { kind: 'alias', key, sequence, target };
      }
    }
  }

  async lacking(names: readonly RecordName[]): Promise<Set<string>> {
    if (names.length === 0) return new Set();
    const ids = names.map(({ key }) => rowId(key));
    const rows = await this.sql.query<UrlRow>('SELECT url, version FROM urls WHERE id IN (?)', ids);
    const versions = new Map(rows.map(({ url, version }) => [url, version]));
    return new Set(names.filter(({ key, sequence }) => (versions.get(key) ?? 0) < sequence).map(({ key }) => key));
  }

  /** The server's own estimate. */
  async bytes(): Promise<number> {
    const select =
      'SELECT SUM(data_length + index_length) AS bytes FROM information_schema.tables WHERE table_schema = DATABASE()';
    return Number((await this.sql.query<{ bytes: string }>(select))[0].bytes);
  }

  async isEmpty(): Promise<boolean> {
    return (await this.sql.query('SELECT 1 FROM urls LIMIT 1')).length === 0;
  }

  async count(): Promise<{ pages: number; urls: number }> {
    const select = 'SELECT (SELECT COUNT(*) FROM pages) AS pages, (SELECT COUNT(*) FROM urls) AS urls';
    return (await this.sql.query<{ pages: number; urls: number }>(select))[0];
  }
}

const pageOf = (parts: Buffer[]): PageRecord => decodeMessage(Buffer.concat(parts))[0] as PageRecord;

function historyOf(row: UrlRow & { header: string | null }): UrlHistory {
  const { url: key, version: sequence, header, status, outcome_at: at } = row;
  const [from, detail] = [row.found_on ?? undefined, row.detail ?? undefined];
  return {
    from,
    page: header === null ? undefined : { header: JSON.parse(header) as PageHeader, sequence },
    target: row.alias_of ?? undefined,
    outcome:
      status && at && row.outcome_version > sequence
        ? { kind: 'outcome', key, status, detail, from, at: at.getTime() }
        : undefined,
  };
}
