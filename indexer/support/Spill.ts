import { type FileSystem, readBytes, type WritableFile } from '../../common/index.js';

/** A list of byte chunks that can be read many times. Those past a budget wait in a scratch file. */
export class Spill {
  private readonly held: Uint8Array[] = [];
  private readonly spilledLengths: number[] = [];
  private heldBytes = 0;
  private file?: WritableFile;

  constructor(
    private readonly fileSystem: FileSystem,
    private readonly path: string,
    private readonly budget: number,
  ) {}

  async add(chunk: Uint8Array): Promise<void> {
    if (chunk.length === 0) return;
    if (this.heldBytes + chunk.length <= this.budget) {
      this.held.push(chunk);
      this.heldBytes += chunk.length;
      return;
    }
    this.file ??= await this.fileSystem.openForAppending(this.path);
    await this.file.append([chunk]);
    this.spilledLengths.push(chunk.length);
  }

  /** In no promised order. Each starts at the beginning of its own buffer, if it did when it was added. */
  *chunks(): Generator<Uint8Array> {
    yield* this.held;
    if (!this.file) return;
    const file = this.fileSystem.openForReading(this.path);
    try {
      let offset = 0;
      for (const length of this.spilledLengths) {
        yield readBytes(file, offset, length);
        offset += length;
      }
    } finally {
      file.close();
    }
  }

  async discard(): Promise<void> {
    const { file } = this;
    this.file = undefined;
    this.held.length = 0;
    if (!file) return;
    await file.close();
    await this.fileSystem.remove(this.path);
  }
}
