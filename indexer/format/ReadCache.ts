/** What an entry takes beside its bytes. */
const ENTRY_BYTES = 200;

/** The ranges of one file by their offsets, in two generations. */
export class CachedRanges {
  recent = new Map<number, Uint8Array>();
  older = new Map<number, Uint8Array>();

  constructor(private readonly cache: ReadCache) {}

  get(offset: number): Uint8Array | undefined {
    const bytes = this.recent.get(offset);
    if (bytes) return bytes;
    const aged = this.older.get(offset);
    if (aged) this.set(offset, aged);
    return aged;
  }

  set(offset: number, bytes: Uint8Array): void {
    this.recent.set(offset, bytes);
    this.cache.count(bytes.buffer.byteLength + ENTRY_BYTES);
  }

  release(): void {
    this.cache.files.delete(this);
  }
}

/** Keeps the byte ranges that were read lately, within a budget. What two generations do not use is dropped. */
export class ReadCache {
  readonly files = new Set<CachedRanges>();
  private recentBytes = 0;

  constructor(private readonly maxBytes: number) {}

  forFile(): CachedRanges {
    const ranges = new CachedRanges(this);
    this.files.add(ranges);
    return ranges;
  }

  count(addedBytes: number): void {
    this.recentBytes += addedBytes;
    if (this.recentBytes <= this.maxBytes / 2) return;
    for (const file of this.files) [file.older, file.recent] = [file.recent, new Map<number, Uint8Array>()];
    this.recentBytes = 0;
  }
}
