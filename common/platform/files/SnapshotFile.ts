import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { DamagedDataError, errorCode, UnknownFormatError } from '../errors.js';
import { type FileSystem, readWholeFile, writeSyncedFile } from './FileSystem.js';

export interface SnapshotFormat {
  /** Files are called `<name>-<generation>.json`. */
  name: string;
  version: number;
  /** The oldest that is still read. Default: `version`. */
  oldestVersion?: number;
  /** The sentence that tells a user what to do when the file is damaged. */
  remedy: string;
}

interface Envelope<Value> {
  version: number;
  checksum: number;
  value: Value;
}

/**
 * A JSON value that one process replaces atomically while others read it with no lock.
 * Each version gets a new name, because Windows cannot replace a file that a reader has open.
 */
export class SnapshotFile<Value> {
  constructor(
    private readonly fileSystem: FileSystem,
    private readonly folder: string,
    private readonly format: SnapshotFormat,
  ) {}

  /** Rises with each publication, from 0 before the first. It is cheap enough to poll. */
  generation(): number {
    return Math.max(0, ...this.generations());
  }

  read(): Value | undefined {
    for (let generation = this.generation(); generation > 0;) {
      const path = this.pathOf(generation);
      try {
        return this.decode(path, readWholeFile(this.fileSystem, path).toString());
      } catch (error) {
        const newest = this.generation();
        if (errorCode(error) !== 'ENOENT' || newest === generation) throw error;
        generation = newest;
      }
    }
    return undefined;
  }

  async publish(value: Value): Promise<void> {
    const older = this.generations();
    const previous = Math.max(0, ...older);
    const json = JSON.stringify(value);
    const text = `{"version":${this.format.version},"checksum":${crc32(json)},"value":${json}}\n`;
    const draft = join(this.folder, `${this.format.name}.tmp`);
    await writeSyncedFile(this.fileSystem, draft, [Buffer.from(text)]);
    await this.fileSystem.rename(draft, this.pathOf(previous + 1));
    // The previous one stays, in case a power cut undoes the rename.
    for (const generation of older) {
      if (generation < previous) await this.fileSystem.remove(this.pathOf(generation));
    }
  }

  private decode(path: string, text: string): Value {
    const damaged = (): Error => new DamagedDataError(`${path} is damaged. ${this.format.remedy}`);
    let envelope: Partial<Envelope<Value>> | null;
    try {
      envelope = JSON.parse(text) as Partial<Envelope<Value>> | null;
    } catch {
      throw damaged();
    }
    if (typeof envelope?.version !== 'number') throw damaged();
    const { version, oldestVersion = version } = this.format;
    if (envelope.version > version || envelope.version < oldestVersion)
      throw new UnknownFormatError(path, envelope.version, version);
    if (envelope.checksum !== crc32(JSON.stringify(envelope.value ?? null))) throw damaged();
    return envelope.value as Value;
  }

  private generations(): number[] {
    const pattern = new RegExp(`^${this.format.name}-(\\d+)\\.json$`);
    return this.fileSystem.list(this.folder).flatMap((name) => {
      const match = pattern.exec(name);
      return match ? [Number(match[1])] : [];
    });
  }

  private pathOf(generation: number): string {
    return join(this.folder, `${this.format.name}-${generation}.json`);
  }
}
