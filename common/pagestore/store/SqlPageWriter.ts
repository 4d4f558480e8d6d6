import { hashText } from '../../analysis/hashing.js';
import type { SqlClient, SqlSession, SqlValue } from '../../platform/services/SqlClient.js';
import { clip } from '../../document/whitespace.js';
import type { LogRecord, PageRecord } from '../records.js';
import { decodeDocument } from '../../document/documentCodec.js';
import { encodePage } from '../messageCodec.js';
import { hostOf, urlKey } from '../../platform/urls/normalise.js';
import { rowId, type UrlRow } from '../../platform/services/tables.js';

/** A page can be larger than the server's packets. */
const PART_BYTES = 1 << 20;
/** The text is there to be queried. What is indexed and shown comes from the parts, which hold all of it. */
const MAX_TEXT_LENGTH = 1_000_000;
const MAX_LABEL_LENGTH = 16_000;
const LATEST_TIME = Date.UTC(9999, 0);

const URL_COLUMNS = [
  'id',
  'url',
  'kind',
  'version',
  'alias_of',
  'status',
  'detail',
  'found_on',
  'outcome_at',
  'outcome_version',
] as const;
const UPDATE_URLS = `INSERT INTO urls (${URL_COLUMNS.join()}) VALUES ? ON DUPLICATE KEY UPDATE ${URL_COLUMNS.slice(2)
  .map((column) => `${column} = VALUES(${column})`)
  .join()}`;

/** What a batch does to one URL. */
interface Change {
  row: UrlRow;
  /** The row had a page when the batch began. */
  hadPage: boolean;
  /** Set if its page, alias or deletion is new: the pages among them that are to be kept, the current one last. */
  newPages?: PageRecord[];
  /** Older versions of its page go. */
  keepsFrom: number;
}

/** Writes the records of the page topic into the store. In any order, and however often, they give the same tables. */
export class SqlPageWriter {
  constructor(private readonly sql: SqlClient) {}

  async write(records: readonly LogRecord[]): Promise<void> {
    const inOrder = records.toSorted((a, b) => a.sequence - b.sequence);
    await this.sql.transaction(async (session) => {
      const changes = await lockRows(session, inOrder);
      for (const record of inOrder) apply(changes.get(record.key) as Change, record);
      const all = [...changes.values()];
      await session.insert(
        UPDATE_URLS,
        all.map(({ row }) => URL_COLUMNS.map((column) => row[column])),
      );
      await dropOldPages(session, all);
      await insertPages(session, all);
    });
    // Tells the ranking job that it has work. Within the transaction, every writer would wait for this one row.
    if (records.some(({ kind }) => kind !== 'outcome'))
      await this.sql.query("UPDATE meta SET value = CAST(value AS UNSIGNED) + 1 WHERE name = 'changes'");
  }
}

/** In the order of their ids, so that writers seldom deadlock. */
async function lockRows(session: SqlSession, records: LogRecord[]): Promise<Map<string, Change>> {
  const keys = [...new Set(records.map(({ key }) => key))];
  const named = keys.map((key): [Buffer, string] => [rowId(key), key]).sort(([a], [b]) => a.compare(b));
  await session.insert('INSERT INTO urls (id, url) VALUES ? ON DUPLICATE KEY UPDATE id = id', named);
  const rows = await session.query<UrlRow>(
    'SELECT * FROM urls WHERE id IN (?) ORDER BY id',
    named.map(([id]) => id),
  );
  return new Map(rows.map((row, at) => [named[at][1], { row, hadPage: row.kind === 'page', keepsFrom: 0 }]));
}

function apply(change: Change, record: LogRecord): void {
  const { row } = change;
  const { sequence } = record;
  if (record.kind === 'outcome') {
    if (sequence <= row.outcome_version) return void (row.found_on ??= record.from ?? null);
    Object.assign(row, {
      outcome_version: sequence,
      outcome_at: dateOf(record.at),
      found_on: record.from ?? row.found_on,
    });
    if (sequence > row.version) Object.assign(row, { status: record.status, detail: record.detail ?? null });
    return;
  }
  // Even a late deletion takes the pages before it, as a removal must.
  if (record.kind !== 'page') change.keepsFrom = Math.max(change.keepsFrom, sequence);
  if (sequence <= row.version) return;
  // The version before is kept, since a refresh may find that a login page has taken its place.
  if (record.kind === 'page') change.keepsFrom = Math.max(change.keepsFrom, row.version);
  change.newPages = record.kind === 'page' ? [...(change.newPages?.slice(-1) ?? []), record] : [];
  row.kind = record.kind === 'deletion' ? 'none' : record.kind;
  row.alias_of = record.kind === 'alias' ? record.target : null;
  row.version = sequence;
  if (sequence > row.outcome_version)
    Object.assign(row, { status: record.kind === 'page' ? 'stored' : null, detail: null });
}

async function dropOldPages(session: SqlSession, changes: Change[]): Promise<void> {
  const hadPages = changes.filter(({ hadPage }) => hadPage);
  for (const { row, keepsFrom } of hadPages)
    if (keepsFrom > 0) await session.query('DELETE FROM page_parts WHERE id = ? AND version < ?', row.id, keepsFrom);
  const idsOf = (some: Change[]): Buffer[] => some.map(({ row }) => row.id);
  const replaced = hadPages.filter(({ newPages }) => newPages);
  const gone = replaced.filter(({ row }) => row.kind !== 'page');
  if (replaced.length === 0) return;
  await session.query('DELETE FROM links WHERE source_id IN (?)', idsOf(replaced));
  for (const table of ['pages', 'texts']) await session.query(`DELETE FROM ${table} WHERE id IN (?)`, idsOf(replaced));
  if (gone.length > 0) await session.query('DELETE FROM ranks WHERE id IN (?)', idsOf(gone));
}

async function insertPages(session: SqlSession, changes: Change[]): Promise<void> {
  const tables: Record<string, SqlValue[][]> = { pages: [], texts: [], page_parts: [], links: [] };
  const targetIds = new Map<string, Buffer>();
  for (const { row, newPages = [] } of changes) {
    const { id } = row;
    for (const page of newPages) {
      const bytes = await encodePage(page, page.sequence);
      for (let part = 0; part * PART_BYTES < bytes.length; part++)
        tables.page_parts.push([id, page.sequence, part, bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES)]);
    }
    const current = newPages.at(-1);
    if (!current) continue;
    const { key, sequence, header } = current;
    const { title, description, language, blocks, links } = decodeDocument(current.parsed);
    const host = hostOf(header.url);
    const labels = [host, title, description, language].map((text) => clip(text, MAX_LABEL_LENGTH));
    tables.pages.push([
      id,
      sequence,
      header.url,
      ...labels,
      dateOf(header.fetchedAt),
      header.private === true,
      JSON.stringify(header),
      rowId(host),
      hashText(key),
    ]);
    tables.texts.push([id, clip(blocks.text, MAX_TEXT_LENGTH)]);
    links.forEach(({ url, text }, position) => {
      if (!targetIds.has(url)) targetIds.set(url, rowId(urlKey(url)));
      tables.links.push([id, position, targetIds.get(url) as Buffer, clip(text, MAX_LABEL_LENGTH)]);
    });
  }
  for (const [table, rows] of Object.entries(tables)) await session.insert(`INSERT INTO ${table} VALUES ?`, rows);
}

/** An imported page can claim any time. */
const dateOf = (time: number): Date => new Date(Math.min(Math.max(time || 0, 0), LATEST_TIME));
