import type { WritableFile } from '../../../common/index.js';
import { IndexFileWriter } from '../format/IndexFileWriter.js';
import type { Pacer } from '../../support/Pacer.js';

const FLUSH_BYTES = 1 << 20;
/** A large file is synced along the way, so that the last sync has little to wait for. */
const SYNC_BYTES = 16 << 20;

/** An index file that goes to disk while it is being written. */
export class StreamedFile extends IndexFileWriter {
  private writing: Promise<void> = Promise.resolve();
  private syncing: Promise<void> = Promise.resolve();
  private syncedOffset = 0;
  /** The buffer of the last write. Two take turns, since fresh ones make the collector run. */
  private written?: ArrayBufferLike;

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
    const bytes = this.take(this.written);
    this.written = bytes.buffer;
    this.writing = this.target.append([bytes]);
    // A failure surfaces with the next flush.
    this.writing.catch(() => undefined);
    if (this.offset - this.syncedOffset >= SYNC_BYTES) {
      this.syncedOffset = this.offset;
      this.syncing = this.syncing.then(() => this.target.sync());
      this.syncing.catch(() => undefined);
    }
    await this.pacer.pause();
  }

  /** Fills the file, and syncs it. No write is under way afterwards, whatever happens. */
  async write(fill: (file: StreamedFile) => Promise<void>): Promise<void> {
    await fill(this).finally(() => Promise.allSettled([this.writing, this.syncing]));
    await Promise.all([this.writing, this.syncing]);
    await this.target.append(this.finish());
    await this.target.sync();
  }
}
