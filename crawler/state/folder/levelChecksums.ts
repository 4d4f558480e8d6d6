/*
 * LevelDB writes a checksum with every block, but its Node binding cannot ask for them to be verified, so damage would
 * come back as wrong values. The layouts are in LevelDB's doc/table_format.md and doc/log_format.md.
 */
import { join } from 'node:path';
import { errorCode, type FileSystem, readWholeFile } from '../../../common/index.js';

const TABLE_FOOTER_BYTES = 48;
const TABLE_MAGIC = 0xdb4775248b80fb57n;
const CHECKSUM_BYTES = 4;
const LOG_BLOCK_BYTES = 32_768;
const LOG_HEADER_BYTES = 7;

/** CRC-32C, which zlib does not have. */
const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0x82f63b78 : 0);
  return byte;
});
const CRC_START = -1;
const addByte = (crc: number, byte: number): number => CRC_TABLE[(crc ^ byte) & 0xff] ^ (crc >>> 8);
/** The form in which LevelDB stores a checksum. */
const masked = (crc: number): number => (((~crc >>> 15) | (~crc << 17)) + 0xa282ead8) | 0;

/** The files of a database that are damaged. It needs no lock, and writes nothing. */
export function findDamagedFiles(fileSystem: FileSystem, folder: string): string[] {
  return fileSystem.list(folder).flatMap((name) => {
    const isIntact = name.endsWith('.ldb') ? isIntactTable : /\.log$|^MANIFEST-/.test(name) ? isIntactLog : undefined;
    const path = join(folder, name);
    try {
      return isIntact?.(readWholeFile(fileSystem, path)) === false ? [path] : [];
    } catch (error) {
      // A running crawler has merged it into another.
      if (errorCode(error) === 'ENOENT') return [];
      throw error;
    }
  });
}

/** A table without its last bytes was being written at a kill, and LevelDB throws it away. */
function isIntactTable(table: Buffer): boolean {
  const footer = table.length - TABLE_FOOTER_BYTES;
  if (footer < 0) return true;
  const starts = findBlocks(table, footer);
  if (table.readBigUInt64LE(table.length - 8) !== TABLE_MAGIC) return starts === undefined || footer === 0;
  if (!starts || starts.length < 2) return false;
  // The footer says where the last two blocks are, and has no checksum of its own.
  const [metaIndex, index] = starts.slice(-2);
  const lengthOf = (start: number, end: number): number => end - start - 1 - CHECKSUM_BYTES;
  const handles = [metaIndex, lengthOf(metaIndex, index), index, lengthOf(index, footer)].flatMap(varint);
  return handles.every((byte, at) => table[footer + at] === byte);
}

/**
 * Where the blocks start, if they fill the table up to `end`. The list of blocks is itself compressed, so each is found
 * by the checksum that ends it. Where that was chance, no block follows, and the search goes on from there.
 */
function findBlocks(table: Buffer, end: number): number[] | undefined {
  const starts = [0];
  let [at, crc] = [0, CRC_START];
  let resume: [at: number, crc: number] | undefined;
  for (;;) {
    let isEnd = false;
    while (!isEnd && at + CHECKSUM_BYTES < end) {
      const byte = table[at++];
      crc = addByte(crc, byte);
      // A block's last byte says whether it is compressed.
      isEnd = byte <= 1 && table.readInt32LE(at) === masked(crc);
    }
    if (isEnd && at + CHECKSUM_BYTES === end) return starts;
    if (isEnd) {
      resume = [at, crc];
      starts.push((at += CHECKSUM_BYTES));
      crc = CRC_START;
    } else if (resume) {
      [at, crc] = resume;
      resume = undefined;
      starts.pop();
    } else {
      return undefined;
    }
  }
}

/** A crash may tear the last record. A bad one with a good one after it is damage. */
function isIntactLog(log: Buffer): boolean {
  for (let at = 0; at < log.length;) {
    const left = LOG_BLOCK_BYTES - (at % LOG_BLOCK_BYTES);
    const end = left < LOG_HEADER_BYTES ? at + left : endOfRecord(log, at);
    if (end === undefined) {
      for (let next = at + 1; next < log.length; next++) if (endOfRecord(log, next) !== undefined) return false;
      return true;
    }
    at = end;
  }
  return true;
}

function endOfRecord(log: Buffer, start: number): number | undefined {
  const typeAt = start + LOG_HEADER_BYTES - 1;
  if (!(log[typeAt] >= 1 && log[typeAt] <= 4)) return undefined;
  const end = typeAt + 1 + log.readUInt16LE(start + CHECKSUM_BYTES);
  if (end > log.length) return undefined;
  let crc = CRC_START;
  for (let at = typeAt; at < end; at++) crc = addByte(crc, log[at]);
  return log.readInt32LE(start) === masked(crc) ? end : undefined;
}

function varint(number: number): number[] {
  return number < 128 ? [number] : [(number % 128) + 128, ...varint(Math.floor(number / 128))];
}
