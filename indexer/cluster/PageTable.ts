import { rowId, type SqlSession } from '../../common/index.js';
import { KeyTable } from '../support/KeyTable.js';
import { Aliases } from '../embedded/reading/Aliases.js';

const ID_BYTES = 16;
const CHUNK_PAGES = 10_000;

interface PageRow {
  id: Buffer;
  version: number;
  host: string;
  is_private: number;
  key_hash: number;
}

/** 53 bits of a row's id, by which links find their targets. */
const numberOf = (id: Buffer): number => id.readUInt32BE(0) * 2 ** 21 + (id.readUInt32BE(4) >>> 11);

/** Numbers the pages of the store in the order of their ids, and holds a few columns of them for the ranking job. */
export class PageTable {
  readonly size: number;
  private readonly table: KeyTable;

  private constructor(
    private readonly ids: Buffer[],
    readonly keys: Float64Array,
    readonly versions: Float64Array,
    readonly isPrivate: Uint8Array,
    readonly hosts: Uint32Array,
    readonly hostNames: string[],
    private readonly aliases: Aliases,
  ) {
    this.size = keys.length;
    this.table = new KeyTable(keys.map((_, page) => numberOf(this.idOf(page))));
  }

  static async read(sql: SqlSession, signal?: AbortSignal): Promise<PageTable> {
    const ids: Buffer[] = [];
    const [keys, versions, isPrivate, hosts] = Array.from({ length: 4 }, (): Float64Array[] => []);
    const hostNumbers = new Map<string, number>();
    const hostNumber = (host: string): number =>
      hostNumbers.get(host) ?? hostNumbers.set(host, hostNumbers.size).size - 1;
    const select = 'SELECT id, version, host, is_private, key_hash FROM pages WHERE id > ? ORDER BY id LIMIT';
    // A page that arrives during the scan could follow a chunk that is not full, so that chunk ends it.
    for await (const rows of sql.scan<PageRow>(`${select} ${CHUNK_PAGES}`)) {
      signal?.throwIfAborted();
      ids.push(Buffer.concat(rows.map(({ id }) => id)));
      keys.push(Float64Array.from(rows, (row) => row.key_hash));
      versions.push(Float64Array.from(rows, (row) => row.version));
      isPrivate.push(Float64Array.from(rows, (row) => row.is_private));
      hosts.push(Float64Array.from(rows, (row) => hostNumber(row.host)));
      if (rows.length < CHUNK_PAGES) break;
    }
    return new PageTable(
      ids,
      joined(Float64Array, keys),
      joined(Float64Array, versions),
      joined(Uint8Array, isPrivate),
      joined(Uint32Array, hosts),
      [...hostNumbers.keys()],
      await readAliases(sql),
    );
  }

  idOf(page: number): Buffer {
    const start = (page % CHUNK_PAGES) * ID_BYTES;
    return this.ids[Math.floor(page / CHUNK_PAGES)].subarray(start, start + ID_BYTES);
  }

  /** The page with this id, or -1. */
  find(id: Buffer): number {
    return this.table.indexOf(numberOf(id));
  }

  /** The same, at the end of any aliases. */
  resolve(id: Buffer): number {
    return this.table.indexOf(this.aliases.resolve(numberOf(id)));
  }
}

async function readAliases(sql: SqlSession): Promise<Aliases> {
  const [sources, targets]: Float64Array[][] = [[], []];
  const select = `SELECT id, alias_of FROM urls WHERE id > ? AND kind = 'alias' ORDER BY id LIMIT ${CHUNK_PAGES}`;
  for await (const rows of sql.scan<{ id: Buffer; alias_of: string }>(select)) {
    sources.push(Float64Array.from(rows, ({ id }) => numberOf(id)));
    targets.push(Float64Array.from(rows, ({ alias_of: key }) => numberOf(rowId(key))));
  }
  return new Aliases(joined(Float64Array, sources), joined(Float64Array, targets));
}

/** Empties `chunks` as it goes. */
function joined<Column extends Float64Array | Uint32Array | Uint8Array>(
  type: new (length: number) => Column,
  chunks: Float64Array[],
): Column {
  const column = new type(chunks.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const chunk of chunks.splice(0)) {
    column.set(chunk, offset);
    offset += chunk.length;
  }
  return column;
}
