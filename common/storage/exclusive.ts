import type { Level } from 'level';
import { BusyError, DowserError, errorCode, errorMessage } from '../errors.js';

export interface Lock {
  close(): Promise<void>;
}

/** Opens a LevelDB, which admits one process. `refusal` is what a second one is told. */
export async function openDatabase(folder: string, refusal: string): Promise<Level<string, string>> {
  // Loaded late, since worker threads import this layer and never need the native module.
  const { Level } = await import('level');
  const database = new Level<string, string>(folder);
  try {
    await database.open();
    return database;
  } catch (error) {
    const cause = (error as Error).cause ?? error;
    if (errorCode(cause) === 'LEVEL_LOCKED') throw new BusyError(refusal);
    throw new DowserError(
      `Cannot open ${folder} (${errorMessage(cause)}). Check the folder's permissions and free space.`,
      { cause },
    );
  }
}

/** Node has no file locks of its own. An empty LevelDB holds one that the system frees when the process dies. */
export function acquireLock(folder: string, refusal: string): Promise<Lock> {
  return openDatabase(folder, refusal);
}
