import { basename, dirname, resolve } from 'node:path';
import type { MemoryLevel } from 'memory-level';
import { BusyError } from '../errors.js';
import type { FileSystem, KeyValueStore, ReadableFile, WritableFile } from './FileSystem.js';

class MemoryFile implements ReadableFile, Pick<WritableFile, 'append' | 'sync'> {
  private bytes = Buffer.alloc(0);
  private length = 0;

  size(): number {
    return this.length;
  }

  readInto(target: Uint8Array, position: number): number {
    return position < this.length ? this.bytes.copy(target, 0, position, this.length) : 0;
  }

  append(chunks: readonly Uint8Array[]): Promise<void> {
    for (const chunk of chunks) {
      const needed = this.length + chunk.length;
      if (needed > this.bytes.length) this.bytes = Buffer.concat([this.bytes], Math.ceil(needed * 1.5));
      this.bytes.set(chunk, this.length);
      this.length = needed;
    }
    return Promise.resolve();
  }

  truncate(length: number): void {
    this.length = Math.min(this.length, length);
  }

  sync(): Promise<void> {
    return Promise.resolve();
  }

  close(): void {}
}

export class MemoryFileSystem implements FileSystem {
  private readonly files = new Map<string, MemoryFile>();
  private readonly databases = new Map<string, MemoryLevel<string, string>>();

  list(folder: string): string[] {
    const parent = resolve(folder);
    return [...this.files.keys()].filter((path) => dirname(path) === parent).map((path) => basename(path));
  }

  openForReading(path: string): ReadableFile {
    return this.existing(path);
  }

  openForAppending(path: string, keptBytes = 0): Promise<WritableFile> {
    const file = this.files.get(resolve(path)) ?? new MemoryFile();
    file.truncate(keptBytes);
    this.files.set(resolve(path), file);
    return Promise.resolve({
      append: (chunks) => file.append(chunks),
      sync: () => file.sync(),
      close: () => Promise.resolve(),
    });
  }

  rename(from: string, to: string): Promise<void> {
    this.files.set(resolve(to), this.existing(from));
    return this.remove(from);
  }

  remove(path: string): Promise<void> {
    this.files.delete(resolve(path));
    return Promise.resolve();
  }

  async openDatabase(folder: string, refusal: string): Promise<KeyValueStore> {
    const { MemoryLevel } = await import('memory-level');
    const known = this.databases.get(resolve(folder));
    if (known && known.status !== 'closed') throw new BusyError(refusal);
    const database = known ?? new MemoryLevel<string, string>();
    this.databases.set(resolve(folder), database);
    await database.open();
    return database as unknown as KeyValueStore;
  }

  private existing(path: string): MemoryFile {
    const file = this.files.get(resolve(path));
    if (!file) throw Object.assign(new Error(`no such file: ${path}`), { code: 'ENOENT' });
    return file;
  }
}
