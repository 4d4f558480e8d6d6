import { errorCode } from '../errors.js';
import type { DataFolder } from '../storage/DataFolder.js';
import { writeSyncedFile } from '../storage/FileSystem.js';
import { type LogFile, logFilePath } from './catalog.js';
import { LogFileScanner } from './LogFileScanner.js';
import { encodeRecord, FILE_SIGNATURE } from './recordCodec.js';
import type { LogRecord } from './records.js';

const READ_AHEAD = 1 << 20;
/** A file is rewritten once this share of it is superseded, which bounds the log at 1.5 times its live size. */
const WASTED_SHARE = 1 / 3;

/** `erase` is for a record that must leave the disk now, however little space that wins. */
export type RewritePolicy = (record: LogRecord) => 'keep' | 'drop' | 'erase';

/** Writes the next revision of a file, without its superseded and damaged records, if that is called for. */
export async function rewriteLogFile(
  data: DataFolder,
  entry: LogFile,
  policy: RewritePolicy,
): Promise<LogFile | undefined> {
  const { kept, urgent } = sortRecords(data, entry, policy);
  const bytes = kept.reduce((sum, { totalBytes }) => sum + totalBytes, FILE_SIGNATURE.length);
  if (!urgent && bytes > entry.bytes * (1 - WASTED_SHARE)) return undefined;
  const rewritten = { firstSequence: entry.firstSequence, revision: entry.revision + 1, bytes };
  const chunks = kept.flatMap(({ record: { sequence, ...rest } }) => encodeRecord(rest, sequence));
  await writeSyncedFile(data.fileSystem, logFilePath(data, rewritten), [FILE_SIGNATURE, ...chunks]);
  return rewritten;
}

interface SortedRecords {
  kept: { record: LogRecord; totalBytes: number }[];
  urgent: boolean;
}

function sortRecords(data: DataFolder, entry: LogFile, policy: RewritePolicy): SortedRecords {
  const sorted: SortedRecords = { kept: [], urgent: false };
  let file;
  try {
    file = data.fileSystem.openForReading(logFilePath(data, entry));
    const scanner = new LogFileScanner(file, entry.bytes, READ_AHEAD, () => (sorted.urgent = true));
    for (const frame of scanner.frames()) {
      const record = scanner.record(frame);
      if (!record) continue;
      const verdict = policy(record);
      if (verdict === 'keep') sorted.kept.push({ record, totalBytes: frame.totalBytes });
      if (verdict === 'erase') sorted.urgent = true;
    }
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    sorted.urgent = true;
  } finally {
    file?.close();
  }
  return sorted;
}
