import type { WritableFile } from '../../common/index.js';
import { IndexFileWriter } from '../format/IndexFileWriter.js';
import type { Pacer } from '../updating/Pacer.js';

const FLUSH_BYTES = 1 << 19;

/** An index file that goes to disk while it is being written. */
export class StreamedFile extends IndexFileWriter {
  constructor(
    private readonly target: WritableFile,
    private readonly pacer: Pacer,
  ) {
    super();
  }

  get isFlushDue(): boolean {
    return this.body.length >= FLUSH_BYTES;
  }

  async flush(): Promise<void> {
    await this.target.append([this.take()]);
    await this.pacer.pause();
  }
}
