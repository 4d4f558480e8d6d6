/** The tables of a cluster. docs/cluster-data.md describes them for those who query them. */
import { hash, randomUUID } from 'node:crypto';
import type { SqlSession } from './SqlClient.js';
import { InputError, UnknownFormatError } from '../errors.js';
import type { UrlStatus } from '../../reports.js';

const FORMAT = 1;

const TABLES = {
  meta: 'name VARCHAR(32) PRIMARY KEY, value MEDIUMTEXT NOT NULL',
  urls: `id BINARY(16) PRIMARY KEY, url MEDIUMTEXT NOT NULL,
    kind ENUM('none', 'page', 'alias') NOT NULL DEFAULT 'none', version BIGINT NOT NULL DEFAULT 0, alias_of MEDIUMTEXT,
    status VARCHAR(32), detail MEDIUMTEXT, found_on MEDIUMTEXT, outcome_at DATETIME(3),
    outcome_version BIGINT NOT NULL DEFAULT 0`,
  pages: `id BINARY(16) PRIMARY KEY, version BIGINT NOT NULL, url MEDIUMTEXT NOT NULL, host TEXT NOT NULL,
    title TEXT NOT NULL, description TEXT NOT NULL, language TEXT NOT NULL, fetched_at DATETIME(3) NOT NULL,
    is_private BOOLEAN NOT NULL, header MEDIUMTEXT NOT NULL, host_id BINARY(16) NOT NULL, key_hash BIGINT NOT NULL,
    INDEX by_host (host(191))`,
  texts: 'id BINARY(16) PRIMARY KEY, text MEDIUMTEXT NOT NULL',
  page_parts:
    'id BINARY(16), version BIGINT, part SMALLINT, bytes MEDIUMBLOB NOT NULL, PRIMARY KEY (id, version, part)',
  links: `source_id BINARY(16), position INT, target_id BINARY(16) NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (source_id, position)`,
  ranks: `id BINARY(16) PRIMARY KEY, page_rank DOUBLE NOT NULL, standing DOUBLE NOT NULL, incoming INT NOT NULL,
    link_texts MEDIUMTEXT NOT NULL, stamp BIGINT NOT NULL, fold BIGINT NOT NULL DEFAULT 0`,
  templates: `id BINARY(16) PRIMARY KEY, sample_id BIGINT NOT NULL, line_hashes MEDIUMTEXT NOT NULL, stamp BIGINT NOT NULL`,
  signals: 'id BINARY(16) PRIMARY KEY, signal_values TEXT NOT NULL',
};

/** In `meta`. The id tells this store from another that an index may have been built from. */
export interface Identity {
  format: number;
  clusterName: string;
  id: string;
}

export interface UrlRow {
  id: Buffer;
  url: string;
  kind: 'none' | 'page' | 'alias';
  /** Of its last page, alias or deletion. */
  version: number;
  alias_of: string | null;
  status: UrlStatus | null;
  detail: string | null;
  found_on: string | null;
  outcome_at: Date | null;
  outcome_version: number;
}

/** Rows go by a hash of the URL key, since text keys are capped in length, and by default ignore case. */
export function rowId(key: string): Buffer {
  return hash('sha256', key, 'buffer').subarray(0, 16);
}

export async function readMeta<Value>(session: SqlSession, name: string): Promise<Value | undefined> {
  const [row] = await session.query<{ value: string }>('SELECT value FROM meta WHERE name = ?', name);
  return row && (JSON.parse(row.value) as Value);
}

export async function writeMeta(session: SqlSession, name: string, value: unknown): Promise<void> {
  await session.query(
    'INSERT INTO meta VALUES (?, ?) ON DUPLICATE KEY UPDATE value = VALUES(value)',
    name,
    JSON.stringify(value),
  );
}

/** Tables are made only while some is missing, so a server's user needs no more than SELECT. */
export async function setUpSchema(session: SqlSession, place: string, clusterName: string): Promise<void> {
  const existing = (await session.query<object>('SHOW TABLES')).flatMap((row) => Object.values(row) as string[]);
  const create = (name: string, columns: string): Promise<unknown> =>
    session.query(`CREATE TABLE IF NOT EXISTS ${name} (${columns}) ENGINE InnoDB CHARSET utf8mb4 COLLATE utf8mb4_bin`);
  if (!existing.includes('meta')) {
    const taken = existing.find((name) => name in TABLES);
    if (taken)
      throw new InputError(`${place} has a table "${taken}" that is not Dowser's. Name another database in --mysql.`);
    await create('meta', TABLES.meta);
  }
  let identity = await readMeta<Identity>(session, 'identity');
  if (!identity) {
    const first = [
      ['identity', JSON.stringify({ format: FORMAT, clusterName, id: randomUUID() })],
      ['changes', '0'],
    ];
    await session.insert('INSERT IGNORE INTO meta VALUES ?', first);
    identity = await readMeta<Identity>(session, 'identity');
  }
  if (identity?.format !== FORMAT)
    throw new UnknownFormatError(place, identity?.format, FORMAT, 'name another database in --mysql');
  if (identity.clusterName !== clusterName)
    throw new InputError(
      `${place} belongs to the cluster "${identity.clusterName}". Give that as --cluster-name, or name another database in --mysql.`,
    );
  for (const [name, columns] of Object.entries(TABLES)) {
    if (existing.includes(name)) continue;
    await create(name, columns).catch((error: Error) => {
      // A store of an earlier release lacks it. Only indexers need it, so a server that may only read goes on.
      if (name !== 'signals' || !/command denied/.test(error.message)) throw error;
    });
  }
}
