import { closeSync, fstatSync, mkdirSync, openSync, readdirSync, readSync } from 'node:fs';
import { type FileHandle, open, rename, unlink } from 'node:fs/promises';
import { dirname } from 'node:path';
import { BusyError, DowserError, errorCode, errorMessage } from '../errors.js';
import { loadLate } from '../loadLate.js';
import { asDiskError } from './diskErrors.js';
import type { FileSystem, KeyValueStore, ReadableFile, WritableFile } from './FileSystem.js';

export class DiskFileSystem implements FileSystem {
  list(folder: string): string[] {
    try {
      return readdirSync(folder);
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return [];
      throw error;
    }
  }

  openForReading(path: string): ReadableFile {
    return new DiskReadableFile(openSync(path, 'r'));
  }

  async openForAppending(path: string, keptBytes = 0): Promise<WritableFile> {
    mkdirSync(dirname(path), { recursive: true });
    // Not append mode, in which Windows refuses to truncate.
    const handle = await open(path, keptBytes === 0 ? 'w' : 'r+');
    if (keptBytes > 0) await handle.truncate(keptBytes);
    return new DiskWritableFile(handle, keptBytes);
  }

  async rename(from: string, to: string): Promise<void> {
    await rename(from, to);
    await syncFolder(dirname(to)).catch(() => undefined);
  }

  async remove(path: string): Promise<void> {
    await unlink(path).catch(() => undefined);
  }

  async openDatabase(folder: string, refusal: string): Promise<KeyValueStore> {
    const { Level } = loadLate<typeof import('level')>('level');
    const database = new Level<string, string>(folder);
    try {
      await database.open();
      return database;
    } catch (error) {
      const cause = (error as Error).cause ?? error;
      if (errorCode(cause) === 'LEVEL_LOCKED') throw new BusyError(refusal);
      throw (
        asDiskError(cause, folder) ??
        new DowserError(
          `Cannot open ${folder} (${errorMessage(cause)}). Check the folder's permissions and free space.`,
          { cause },
        )
      );
    }
  }
}

/** Narrows what a power cut can undo. Windows and some network file systems cannot do it. */
async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}

class DiskReadableFile implements ReadableFile {
  constructor(private readonly descriptor: number) {}

  size(): number {
    return fstatSync(this.descriptor).size;
  }

  readInto(target: Uint8Array, position: number): number {
    let filled = 0;
    while (filled < target.length) {
      const count = readSync(this.descriptor, target, filled, target.length - filled, position + filled);
      if (count === 0) break;
      filled += count;
    }
    return filled;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

class DiskWritableFile implements WritableFile {
  constructor(
    private readonly handle: FileHandle,
    private position: number,
  ) {}

  async append(chunks: readonly Uint8Array[]): Promise<void> {
    const bytes = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
    // A nearly full disk takes part of a write without an error; the next write then reports it.
    for (let written = 0; written < bytes.length;) {
      const { bytesWritten } = await this.handle.write(bytes, written, bytes.length - written, this.position);
      written += bytesWritten;
      this.position += bytesWritten;
    }
  }

  sync(): Promise<void> {
    return this.handle.datasync();
  }

  close(): Promise<void> {
    return this.handle.close();
  }
}
