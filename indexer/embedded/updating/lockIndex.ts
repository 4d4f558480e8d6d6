import { join } from 'node:path';
import type { DataFolder } from '../../../common/index.js';

/** Throws BusyError if another indexer has the folder. */
export function lockIndex(data: DataFolder): Promise<{ close(): Promise<void> }> {
  const refusal = `Another indexer is working on ${data.root}. Wait for it to end, or stop it.`;
  return data.fileSystem.openDatabase(join(data.index, 'lock'), refusal);
}
