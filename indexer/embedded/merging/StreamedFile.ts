import type { WritableFile } from '../../../common/index.js';
import { IndexFileWriter } from '../format/IndexFileWriter.js';
import type { Pacer } from '../../support/Pacer.js';

const FLUSH_BYTES = 1 << 20;

/** An index file that goes to disk while it is being written. */
export class StreamedFile extends IndexFileWriter {
  private writing: Promise<void> = Promise.resolve();

  constructor(
    private readonly target: WritableFile,
    private readonly pacer: Pacer,
  ) {
    super();
  }

  get isFlushDue(): boolean {
    return this.body.length >= FLUSH_BYTES;
  }

  /** The disk takes these bytes while the next are made. */
  async flush(): Promise<void> {
    await this.writing;
    this.writing = this.target.append([this.take()]);
    // A failure surfaces with the next flush.
    this.writing.catch(() => undefined);
    await this.pacer.pause();
  }

  /** Fills the file, and syncs it. No write is under way afterwards, whatever happens. */
  async write(fill: (file: StreamedFile) => Promise<void>): Promise<void> {
    await fill(this).finally(() => this.writing);
    await this.target.append(this.finish());
    await this.target.sync();
  }
}
