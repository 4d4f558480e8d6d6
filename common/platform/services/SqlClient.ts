import { connect } from 'node:net';
import type { Connection, ConnectionOptions, Pool } from 'mysql2/promise';
import { errorCode, errorMessage, ServiceError } from '../errors.js';
import { CONNECT_TIMEOUT_MS, loadClient, type ServiceAddress } from './ServiceAddress.js';

const POOL_SIZE = 6;
/** Far below the smallest common packet limit, MariaDB's 16 MiB, even with every byte escaped. */
const STATEMENT_BYTES = 2 << 20;
const STATEMENT_TIMEOUT_MS = 300_000;
const CONFLICTS = ['ER_LOCK_DEADLOCK', 'ER_CHECKREAD'];
/** Values are escaped here, so the server must read backslashes as escapes, whatever its own default. */
const SESSION_SETUP = [
  "SET SESSION sql_mode = 'STRICT_ALL_TABLES', time_zone = '+00:00'",
  'SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED',
];

export type SqlValue = string | number | boolean | Date | Buffer | null;

/** Sends statements over one connection, or over any of a pool. */
export class SqlSession {
  constructor(protected readonly send: (sql: string, values: unknown[]) => Promise<unknown>) {}

  async query<Row = never>(sql: string, ...values: unknown[]): Promise<Row[]> {
    return (await this.send(sql, values)) as Row[];
  }

  /** Runs `sql`, which has `VALUES ?`, as often as it takes for all the rows. */
  async insert(sql: string, rows: readonly SqlValue[][]): Promise<void> {
    for (let start = 0, end = 0, bytes = 0; end < rows.length;) {
      for (const value of rows[end++])
        bytes += typeof value === 'string' ? value.length * 3 : Buffer.isBuffer(value) ? value.length * 2 : 24;
      if (bytes < STATEMENT_BYTES && end < rows.length) continue;
      await this.send(sql, [rows.slice(start, end)]);
      [start, bytes] = [end, 0];
    }
  }

  /** All rows in chunks, by rising id. `sql` has `id > ?` as its first placeholder, and orders by id with a limit. */
  async *scan<Row extends { id: Buffer }>(sql: string): AsyncGenerator<Row[]> {
    for (let rows = await this.query<Row>(sql, Buffer.alloc(0)); rows.length > 0;) {
      yield rows;
      rows = await this.query<Row>(sql, rows[rows.length - 1].id);
    }
  }
}

/** A MySQL or MariaDB database. Methods throw ServiceError, unless it is the data that the server refuses. */
export class SqlClient extends SqlSession {
  private pool?: Promise<Pool>;
  private readonly prepared = new WeakSet<object>();

  /** `setUp` runs before the first statement. */
  constructor(
    readonly address: ServiceAddress,
    private readonly setUp: (session: SqlSession) => Promise<void>,
  ) {
    super((sql, values) => this.withSession((session) => session.query(sql, ...values)));
  }

  /** All or nothing. The work is done again if the server ends it to break a deadlock. */
  async transaction(work: (session: SqlSession) => Promise<void>): Promise<void> {
    for (let isDone = false; !isDone;) {
      isDone = await this.withSession(async (session) => {
        await session.query('BEGIN');
        try {
          await work(session);
          await session.query('COMMIT');
          return true;
        } catch (error) {
          if (!(error instanceof Conflict)) throw error;
          await session.query('ROLLBACK');
          return false;
        }
      });
    }
  }

  /** One connection for all of the work. After a failure it is closed, which undoes a transaction and frees its locks. */
  async withSession<Result>(work: (session: SqlSession) => Promise<Result>): Promise<Result> {
    const opening = (this.pool ??= this.open());
    const connection = await opening
      .catch((error: Error) => {
        if (this.pool === opening) this.pool = undefined;
        throw error;
      })
      .then((pool) => pool.getConnection())
      .catch((error: Error) => Promise.reject(this.address.failure(error)));
    try {
      const result = await work(await this.sessionOver(connection, connection.connection));
      connection.release();
      return result;
    } catch (error) {
      connection.destroy();
      throw error;
    }
  }

  async close(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await pool?.then((open) => open.end()).catch(() => undefined);
  }

  private async open(): Promise<Pool> {
    const library = loadClient<typeof import('mysql2/promise')>('mysql2/promise');
    const { path: database } = this.address;
    const options = connectionOptions(this.address);
    const first = await library.createConnection(options);
    try {
      first.on('error', () => {});
      const session = await this.sessionOver(first, first);
      const known = await session.query('SELECT 1 FROM information_schema.schemata WHERE schema_name = ?', database);
      if (known.length === 0) await session.query('CREATE DATABASE IF NOT EXISTS ?? CHARACTER SET utf8mb4', database);
      await session.query('USE ??', database);
      await this.setUp(session);
    } finally {
      await first.end().catch(() => first.destroy());
    }
    return library.createPool({ ...options, database, connectionLimit: POOL_SIZE });
  }

  private async sessionOver(connection: Connection, identity: object): Promise<SqlSession> {
    const session = new SqlSession(async (sql, values) => {
      try {
        return (await this.address.watch(withinTimeLimit(connection.query({ sql, values }))))[0];
      } catch (error) {
        if (CONFLICTS.includes(errorCode(error) ?? '')) throw new Conflict(this.address.failure(error).message);
        // The client's error holds the whole statement.
        const isRefusedData = /^2[23]/.test((error as { sqlState?: string }).sqlState ?? '');
        throw isRefusedData ? new Error(errorMessage(error)) : this.address.failure(error);
      }
    });
    if (!this.prepared.has(identity)) for (const statement of SESSION_SETUP) await session.query(statement);
    this.prepared.add(identity);
    return session;
  }
}

class Conflict extends ServiceError {}

/** The client's own timer outlives a lost connection, and would keep the process from ending. */
function withinTimeLimit<Result>(statement: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('a statement has timed out')), STATEMENT_TIMEOUT_MS);
    void statement.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function connectionOptions({ hostname: host, port, username: user, password, tls }: ServiceAddress): ConnectionOptions {
  return {
    host,
    port,
    user,
    password,
    ssl: tls && { ca: tls.ca, rejectUnauthorized: true, verifyIdentity: true },
    // For an IP address the client names no host to TLS, and Node would then check the certificate against localhost.
    stream: () => Object.assign(connect({ host, port, noDelay: true, keepAlive: true }), { _host: host }),
    charset: 'utf8mb4',
    timezone: 'Z',
    connectTimeout: CONNECT_TIMEOUT_MS,
    flags: ['-LOCAL_FILES'],
  };
}
