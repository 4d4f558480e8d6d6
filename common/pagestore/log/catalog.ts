import { join } from 'node:path';
import type { DataFolder } from '../../platform/files/DataFolder.js';
import { SnapshotFile } from '../../platform/files/SnapshotFile.js';
import { LOG_VERSION } from './blockCodec.js';

export interface LogFile {
  /** No record in the file is older. It is exact until the file is rewritten. */
  firstSequence: number;
  /** How often the file was rewritten to reclaim space. */
  revision: number;
  /** The synced length. What lies beyond it does not count. */
  bytes: number;
  /** How much of that is in blocks of few pages, as a slow crawl writes them. */
  looseBytes?: number;
}

/** The synced mark: the part of the log that readers may see. */
export interface LogCatalog {
  /** Tells this log from another that was once in the same folder. */
  id: string;
  lastSequence: number;
  files: LogFile[];
}

export function catalogFile(data: DataFolder): SnapshotFile<LogCatalog> {
  return new SnapshotFile(data.fileSystem, data.pages, {
    name: 'catalog',
    version: LOG_VERSION,
    remedy: 'Delete it to fall back on the one before it, then run crawl.',
  });
}

export function logFileName({ firstSequence, revision }: LogFile): string {
  return `${String(firstSequence).padStart(12, '0')}-${revision}.log`;
}

export function logFilePath(data: DataFolder, file: LogFile): string {
  return join(data.pages, logFileName(file));
}
