/*
 * Finds the records of a URL without reading the whole log. It is made from the log alone, so it may be lost or behind.
 * Its file, `lookup/VERSION-LOG-LAST.keys`, has two 32-bit numbers for each record up to the sequence number LAST: the
 * CRC-32 of its key, and its sequence number. The CRC-32 of all those ends it.
 */
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { errorCode } from '../../platform/errors.js';
import type { DataFolder } from '../../platform/files/DataFolder.js';
import { readWholeFile, writeSyncedFile } from '../../platform/files/FileSystem.js';
import { inTurns } from './inTurns.js';
import type { LogPosition, PageLogReader } from './PageLogReader.js';

const VERSION = 1;
const ENTRY_BYTES = 8;
/** Fewer records than this are read from the log in about the time that writing the file takes. */
const LONGEST_TAIL = 1000;

export class KeyDirectory {
  private readonly folder: string;

  constructor(
    private readonly data: DataFolder,
    private readonly reader: PageLogReader,
  ) {
    this.folder = join(data.root, 'lookup');
  }

  /** Rising sequence numbers, among them all that the keys have up to `last`. Later records are for the caller to read. */
  async find(keys: readonly string[]): Promise<{ sequences: number[]; last: number }> {
    const { entries, last } = await this.update();
    const hashes = new Set(keys.map((key) => crc32(key)));
    const sequences = [];
    for (let at = 0; at < entries.length; at += ENTRY_BYTES)
      if (hashes.has(entries.readUInt32LE(at))) sequences.push(entries.readUInt32LE(at + 4));
    return { sequences, last };
  }

  /** Takes in the log's newer records, if they are many. */
  async update(): Promise<{ entries: Buffer; last: number }> {
    const position = this.reader.position();
    const stored = (position && this.load(position)) ?? { entries: Buffer.alloc(0), last: 0 };
    if (!position || position.lastSequence - stored.last < LONGEST_TAIL) return stored;
    const last = position.lastSequence;
    const added = Buffer.alloc((last - stored.last) * ENTRY_BYTES);
    let end = 0;
    for await (const records of inTurns(this.reader.read({ after: stored.last, through: last })))
      for (const { key, sequence } of records)
        end = added.writeUInt32LE(sequence, added.writeUInt32LE(crc32(key), end));
    const entries = Buffer.concat([stored.entries, added.subarray(0, end)]);
    // A reader may have no right to write here, or the disk no room.
    await this.save(entries, `${VERSION}-${position.id}-${last}.keys`).catch((error: Error) =>
      errorCode(error) ? undefined : Promise.reject(error),
    );
    return { entries, last };
  }

  private load({ id, lastSequence }: LogPosition): { entries: Buffer; last: number } | undefined {
    const prefix = `${VERSION}-${id}-`;
    for (const name of this.data.fileSystem.list(this.folder)) {
      const last = name.startsWith(prefix) && name.endsWith('.keys') ? parseInt(name.slice(prefix.length)) : Infinity;
      if (last > lastSequence) continue;
      try {
        const bytes = readWholeFile(this.data.fileSystem, join(this.folder, name));
        const entries = bytes.subarray(0, -4);
        if (bytes.length >= 4 && bytes.readUInt32LE(entries.length) === crc32(entries)) return { entries, last };
      } catch (error) {
        if (errorCode(error) !== 'ENOENT') throw error;
      }
    }
    return undefined;
  }

  private async save(entries: Buffer, name: string): Promise<void> {
    const { fileSystem } = this.data;
    for (const old of fileSystem.list(this.folder)) await fileSystem.remove(join(this.folder, old));
    const [draft, checksum] = [join(this.folder, `${randomUUID()}.tmp`), Buffer.alloc(4)];
    checksum.writeUInt32LE(crc32(entries));
    await writeSyncedFile(fileSystem, draft, [entries, checksum]);
    await fileSystem.rename(draft, join(this.folder, name));
  }
}
