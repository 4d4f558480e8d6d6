/** What an entry takes beside its bytes. */
const ENTRY_BYTES = 300;

interface Entry {
  owner: Map<number, Entry>;
  offset: number;
  bytes: Uint8Array;
  isUsed: boolean;
}

const weightOf = ({ bytes }: Entry): number => bytes.buffer.byteLength + ENTRY_BYTES;

/** The ranges of one file, by their offsets. */
export class CachedRanges {
  private readonly entries = new Map<number, Entry>();

  constructor(private readonly cache: ReadCache) {}

  get(offset: number): Uint8Array | undefined {
    const entry = this.entries.get(offset);
    if (entry) entry.isUsed = true;
    return entry?.bytes;
  }

  set(offset: number, bytes: Uint8Array): void {
    const entry = { owner: this.entries, offset, bytes, isUsed: false };
    this.entries.set(offset, entry);
    this.cache.add(entry);
  }

  release(): void {
    this.entries.clear();
  }
}

/** Keeps the byte ranges that were read lately, within a budget. The oldest goes first, unless it was used again. */
export class ReadCache {
  /** The queue is the second in reverse, then the first. */
  private newer: Entry[] = [];
  private older: Entry[] = [];
  private heldBytes = 0;

  constructor(private readonly maxBytes: number) {}

  add(entry: Entry): void {
    this.newer.push(entry);
    this.heldBytes += weightOf(entry);
    while (this.heldBytes > this.maxBytes) {
      if (this.older.length === 0) [this.older, this.newer] = [this.newer.reverse(), []];
      const oldest = this.older.pop() as Entry;
      if (oldest.isUsed) {
        oldest.isUsed = false;
        this.newer.push(oldest);
        continue;
      }
      this.heldBytes -= weightOf(oldest);
      if (oldest.owner.get(oldest.offset) === oldest) oldest.owner.delete(oldest.offset);
    }
  }
}
