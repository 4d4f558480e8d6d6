import { DiskFileSystem } from './DiskFileSystem.js';

export function acquireLock(folder: string, refusal: string): Promise<{ close(): Promise<void> }> {
  return new DiskFileSystem().openDatabase(folder, refusal);
}
