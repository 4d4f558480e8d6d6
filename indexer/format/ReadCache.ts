/** What an entry takes beside its bytes. */
const ENTRY_BYTES = 200;

/** Keeps the byte ranges that were read lately, within a budget. What two generations do not use is dropped. */
export class ReadCache {
  private recent = new Map<number, Uint8Array>();
  private older = new Map<number, Uint8Array>();
  private recentBytes = 0;

  constructor(private readonly maxBytes: number) {}

  get(key: number): Uint8Array | undefined {
    const bytes = this.recent.get(key);
    if (bytes) return bytes;
    const aged = this.older.get(key);
    if (aged) this.set(key, aged);
    return aged;
  }

  set(key: number, bytes: Uint8Array): void {
    this.recent.set(key, bytes);
    this.recentBytes += bytes.buffer.byteLength + ENTRY_BYTES;
    if (this.recentBytes <= this.maxBytes / 2) return;
    this.older = this.recent;
    this.recent = new Map();
    this.recentBytes = 0;
  }
}
