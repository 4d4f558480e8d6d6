import { errorCode } from '../../platform/errors.js';
import type { DataFolder } from '../../platform/files/DataFolder.js';
import { FILE_SIGNATURE } from './blockCodec.js';
import { type Block, BlockPacker, weightOf } from './BlockPacker.js';
import { type LogFile, logFilePath } from './catalog.js';
import { LogFileScanner } from './LogFileScanner.js';
import type { LogRecord } from '../records.js';

/** A file is rewritten once this share of it is superseded, which bounds the log at about 1.5 times its live size. */
const WASTED_SHARE = 1 / 3;

/** `erase` is for a record that must leave the disk now, however little space that wins. */
export type RewritePolicy = (record: LogRecord) => 'keep' | 'drop' | 'erase';

/** Whether a file is damaged, or holds something to erase or much that is superseded. */
export function needsRewriting(data: DataFolder, file: LogFile, policy: RewritePolicy): boolean {
  const bytes = { keep: 0, drop: 0, erase: 0 };
  let isDamaged = false;
  for (const records of blocksOf(data, file, () => (isDamaged = true))) {
    for (const record of records)
      bytes[policy(record)] += weightOf(record, record.kind === 'page' ? record.parsedLength + record.rawLength : 0);
  }
  return isDamaged || bytes.erase > 0 || bytes.drop >= (bytes.keep + bytes.drop) * WASTED_SHARE;
}

/** Writes the next revision of a file in full blocks, with the records that the policy keeps. */
export async function rewriteLogFile(
  data: DataFolder,
  file: LogFile,
  policy: RewritePolicy,
  onDamage: () => void = () => {},
): Promise<LogFile> {
  const rewritten = { firstSequence: file.firstSequence, revision: file.revision + 1, bytes: 0 };
  const target = await data.fileSystem.openForAppending(logFilePath(data, rewritten));
  const write = async (blocks: Pick<Block, 'bytes'>[]): Promise<void> => {
    for (const { bytes } of blocks) {
      await target.append([bytes]);
      rewritten.bytes += bytes.length;
    }
  };
  try {
    const packer = new BlockPacker();
    await write([{ bytes: FILE_SIGNATURE }]);
    for (const records of blocksOf(data, file, onDamage)) {
      for (const record of records) if (policy(record) === 'keep') packer.add(record, record.sequence);
      await write(await packer.takeFull());
    }
    await write(await packer.takeAll());
    await target.sync();
  } finally {
    await target.close();
  }
  return rewritten;
}

function* blocksOf(data: DataFolder, entry: LogFile, onDamage: () => void): Generator<LogRecord[]> {
  let file;
  try {
    file = data.fileSystem.openForReading(logFilePath(data, entry));
    const scanner = new LogFileScanner(file, entry.bytes, onDamage);
    for (const frame of scanner.frames()) yield scanner.records(frame);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    onDamage();
  } finally {
    file?.close();
  }
}
