import { join } from 'node:path';
import { asDiskError, type DataFolder, SnapshotFile } from '../../../common/index.js';
import { NOTE_VERSION, type NoteStore } from './NoteStore.js';

const nameOf = (file: string): string => file.replace(/(?:-\d+\.json|\.tmp)$/, '');

/** The notes of a data folder, a file each. */
export class FolderNotes implements NoteStore {
  private readonly folder: string;
  private lastWrite: Promise<unknown> = Promise.resolve();

  constructor(private readonly data: DataFolder) {
    this.folder = join(data.root, 'operator');
  }

  read<Value>(name: string): Promise<Value | undefined> {
    return new Promise((resolve) => resolve(this.file<Value>(name).read()));
  }

  update<Value>(name: string, change: (old: Value | undefined) => Value): Promise<Value | undefined> {
    const write = this.lastWrite.then(async () => {
      const file = this.file<Value>(name);
      const old = file.read();
      await file
        .publish(change(old))
        .catch((error: Error) => Promise.reject(asDiskError(error, this.data.root) ?? error));
      return old;
    });
    this.lastWrite = write.catch(() => undefined);
    return write;
  }

  names(): Promise<string[]> {
    return new Promise((resolve) => resolve([...new Set(this.data.fileSystem.list(this.folder).map(nameOf))]));
  }

  async remove(name: string): Promise<void> {
    const { fileSystem } = this.data;
    for (const file of fileSystem.list(this.folder))
      if (nameOf(file) === name) await fileSystem.remove(join(this.folder, file));
  }

  private file<Value>(name: string): SnapshotFile<Value> {
    const remedy = 'Delete it to fall back on the one before it.';
    return new SnapshotFile(this.data.fileSystem, this.folder, { name, version: NOTE_VERSION, remedy });
  }
}
