const CHUNK_LENGTH = 1 << 18;
const KEPT_CHUNKS = 2;

/** Lends out typed arrays until it is reset, since making each anew would cost more than the work on it. */
export class Arena<Values extends Int32Array | Float64Array> {
  private readonly chunks: Values[] = [];
  private chunk = -1;
  private used = CHUNK_LENGTH;

  constructor(private readonly type: new (length: number) => Values) {}

  /** Its values are whatever was there before. */
  take(length: number): Values {
    if (length > CHUNK_LENGTH) return new this.type(length);
    if (this.chunk < 0 || this.used + length > CHUNK_LENGTH) {
      this.chunks[++this.chunk] ??= new this.type(CHUNK_LENGTH);
      this.used = 0;
    }
    return this.chunks[this.chunk].subarray(this.used, (this.used += length)) as Values;
  }

  zeros(length: number): Values {
    return this.take(length).fill(0) as Values;
  }

  reset(): void {
    if (this.chunks.length > KEPT_CHUNKS) this.chunks.length = KEPT_CHUNKS;
    this.chunk = -1;
  }
}
