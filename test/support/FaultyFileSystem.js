import { resolve } from 'node:path';
import { MemoryFileSystem, readWholeFile, writeSyncedFile } from '#dist/common/index.js';

/** A disk in memory that fails from a chosen write on, and can then show what a power cut would leave. */
export class FaultyFileSystem extends MemoryFileSystem {
  /** Every open for writing, append, sync, rename and removal counts. */
  writes = 0;
  #failFrom = Infinity;
  #syncedBytes = new Map();

  /** The write with this number (counted from now, from 1) is torn, and it and all later ones report a full disk. */
  failFromWrite(number) {
    this.#failFrom = this.writes + number;
  }

  get hasFailed() {
    return this.writes >= this.#failFrom;
  }

  recover() {
    this.#failFrom = Infinity;
  }

  /** A healthy copy. Of the unsynced bytes of each file it keeps the given share, as a torn tail. */
  async afterPowerCut(keptShare = 0) {
    const copy = new FaultyFileSystem();
    // Every write to a database is synced.
    copy.openDatabase = this.openDatabase.bind(this);
    for (const [path, synced] of this.#syncedBytes) {
      const bytes = readWholeFile(this, path);
      await writeSyncedFile(copy, path, [bytes.subarray(0, synced + Math.floor((bytes.length - synced) * keptShare))]);
    }
    return copy;
  }

  async openForAppending(path, keptBytes = 0) {
    this.#write();
    const file = await super.openForAppending(path, keptBytes);
    const name = resolve(path);
    this.#syncedBytes.set(name, Math.min(keptBytes, this.#syncedBytes.get(name) ?? 0));
    return {
      append: async (chunks) => {
        const bytes = Buffer.concat(chunks);
        if (this.writes + 1 === this.#failFrom) await file.append([bytes.subarray(0, bytes.length >> 1)]);
        this.#write();
        await file.append([bytes]);
      },
      sync: async () => {
        this.#write();
        this.#syncedBytes.set(name, this.openForReading(path).size());
      },
      close: () => file.close(),
    };
  }

  async rename(from, to) {
    this.#write();
    const synced = this.#syncedBytes.get(resolve(from));
    this.#syncedBytes.delete(resolve(from));
    this.#syncedBytes.set(resolve(to), synced);
    await super.rename(from, to);
  }

  async remove(path) {
    if (this.#syncedBytes.has(resolve(path)) && ++this.writes >= this.#failFrom) return;
    this.#syncedBytes.delete(resolve(path));
    await super.remove(path);
  }

  #write() {
    if (++this.writes >= this.#failFrom) throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
  }
}
