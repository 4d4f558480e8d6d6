import type { Level } from 'level';

export type KeyValueStore = Pick<Level<string, string>, 'getSync' | 'batch' | 'iterator' | 'close'>;

export interface ReadableFile {
  size(): number;
  /** Fills `target` from `position` on and returns the count of bytes read, which is less only at the file's end. */
  readInto(target: Uint8Array, position: number): number;
  close(): void;
}

export interface WritableFile {
  append(chunks: readonly Uint8Array[]): Promise<void>;
  /** Only what was appended before a finished sync survives a power cut. */
  sync(): Promise<void>;
  close(): Promise<void>;
}

/**
 * All that the page log and the index need from a disk. Files are only appended to, and never replaced.
 * Reads are synchronous so that cursors can be.
 */
export interface FileSystem {
  /** The names in a folder; none if it does not exist. */
  list(folder: string): string[];
  /** Throws an error with the code ENOENT if there is no such file. */
  openForReading(path: string): ReadableFile;
  /** Creates the file and its folders as needed, and keeps only its first `keptBytes` (default: none). */
  openForAppending(path: string, keptBytes?: number): Promise<WritableFile>;
  /** Gives a closed file a name that is not in use. */
  rename(from: string, to: string): Promise<void>;
  /** Best effort, since Windows may refuse while a reader has the file open. Callers sweep again later. */
  remove(path: string): Promise<void>;
  /**
   * Opens the database in a folder, which admits one user. A second gets BusyError with `refusal`.
   * Node has no file locks, so an empty database also serves as a lock that is freed when its process dies.
   */
  openDatabase(folder: string, refusal: string): Promise<KeyValueStore>;
}

export function readBytes(file: ReadableFile, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafeSlow(length);
  return buffer.subarray(0, file.readInto(buffer, position));
}

export function readWholeFile(fileSystem: FileSystem, path: string): Buffer {
  const file = fileSystem.openForReading(path);
  try {
    return readBytes(file, 0, file.size());
  } finally {
    file.close();
  }
}

export async function writeSyncedFile(
  fileSystem: FileSystem,
  path: string,
  chunks: readonly Uint8Array[],
): Promise<void> {
  const file = await fileSystem.openForAppending(path);
  try {
    await file.append(chunks);
    await file.sync();
  } finally {
    await file.close();
  }
}
