/** Larger ones are made for one use. */
const KEPT_BYTES = 4 << 20;

/**
 * Buffers in which byte arrays are laid end to end for another thread, which reads them there. They are used again and
 * again, since fresh ones are slow to fill and make the collector run.
 */
export class StagingBuffers {
  private readonly free: SharedArrayBuffer[] = [];

  /** The copy is valid until `use` has settled. */
  async lend<Result>(arrays: readonly Uint8Array[], use: (joined: Uint8Array) => Promise<Result>): Promise<Result> {
    const total = arrays.reduce((sum, { length }) => sum + length, 0);
    const isKept = total <= KEPT_BYTES;
    const buffer = isKept ? (this.free.pop() ?? new SharedArrayBuffer(KEPT_BYTES)) : new ArrayBuffer(total);
    const joined = Buffer.from(buffer, 0, total);
    let end = 0;
    // `set` copies to shared memory a few bytes at a time, and `fill` does not.
    for (const array of arrays) if (array.length > 0) joined.fill(array, end, (end += array.length));
    const result = await use(joined);
    // After a failure, a thread that is being ended may still read it.
    if (isKept) this.free.push(buffer as SharedArrayBuffer);
    return result;
  }
}
