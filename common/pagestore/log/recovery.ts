import type { DataFolder } from '../../platform/files/DataFolder.js';
import { type LogCatalog, type LogFile, logFileName, logFilePath } from './catalog.js';
import { LogFileScanner } from './LogFileScanner.js';

/**
 * Extends the catalog over the records that were committed but not yet published when the writer stopped.
 * Returns false if the log ends before them: its last file must then be left as it is.
 */
export function recoverCatalog(data: DataFolder, catalog: LogCatalog, committedSequence: number): boolean {
  const names = data.fileSystem.list(data.pages).sort();
  if (catalog.files.length === 0) adoptAllFiles(data, catalog, names, committedSequence);
  const last = catalog.files.at(-1);
  let intact = !last || (names.includes(logFileName(last)) && extend(data, catalog, last, committedSequence));
  while (catalog.lastSequence < committedSequence) {
    const next = { firstSequence: catalog.lastSequence + 1, revision: 0, bytes: 0 };
    if (!names.includes(logFileName(next)) || catalog.files.at(-1)?.firstSequence === next.firstSequence) break;
    catalog.files.push(next);
    intact = extend(data, catalog, next, committedSequence) && intact;
  }
  intact &&= catalog.lastSequence >= committedSequence;
  catalog.lastSequence = Math.max(catalog.lastSequence, committedSequence);
  return intact;
}

/** With no catalog to go by, every file that the database has committed to belongs to the log. */
function adoptAllFiles(data: DataFolder, catalog: LogCatalog, names: string[], committedSequence: number): void {
  const files = new Map<number, LogFile>();
  for (const name of names) {
    const [firstSequence, revision] = /^(\d+)-(\d+)\.log$/.exec(name)?.slice(1).map(Number) ?? [Infinity];
    if (firstSequence <= committedSequence && revision > (files.get(firstSequence)?.revision ?? -1)) {
      files.set(firstSequence, { firstSequence, revision, bytes: 0 });
    }
  }
  for (const file of files.values()) {
    catalog.files.push(file);
    extend(data, catalog, file, committedSequence);
  }
}

/** Returns false if the file is shorter than its synced length. */
function extend(data: DataFolder, catalog: LogCatalog, entry: LogFile, committedSequence: number): boolean {
  const file = data.fileSystem.openForReading(logFilePath(data, entry));
  try {
    if (file.size() < entry.bytes) return false;
    for (const frame of new LogFileScanner(file, file.size()).frames(entry.bytes)) {
      if (frame.lastSequence > committedSequence) break;
      entry.bytes = frame.offset + frame.totalBytes;
      catalog.lastSequence = Math.max(catalog.lastSequence, frame.lastSequence);
    }
    return entry.bytes > 0;
  } finally {
    file.close();
  }
}
