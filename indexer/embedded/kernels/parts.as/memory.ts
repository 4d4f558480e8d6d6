/** The memory of a kernel that lays out its own. Nothing is ever freed: its owner drops the whole kernel instead. */

/** A vector may be read or written this far past the end of a list. */
const SLACK: usize = 32;
const PAGE_BITS: usize = 16;
/** Memory grows in large steps, since each counts towards a full collection of the host's heap. */
const MOST_SPARE_PAGES = 512;

let top: usize = 1 << PAGE_BITS;

/** Gives zeroed bytes at a multiple of four. */
export function allocate(bytes: usize): usize {
  const start = top;
  top += (bytes + 3) & ~3;
  const missing = i32((top + SLACK) >> PAGE_BITS) + 1 - memory.size();
  if (top < start || (missing > 0 && memory.grow(max(missing, min(memory.size(), MOST_SPARE_PAGES))) < 0))
    unreachable();
  return start;
}

/** Bytes that move when they outgrow their place. ListKernel reads the first two fields. */
export class List {
  start: usize;
  end: usize;
  limit: usize;

  static create(): List {
    return changetype<List>(allocate(offsetof<List>()));
  }

  get bytes(): usize {
    return this.end - this.start;
  }

  clear(): void {
    this.end = this.start;
  }

  /** Makes room for so many more bytes, and gives where they go. */
  reserve(bytes: usize): usize {
    if (this.end + bytes >= this.limit) this.grow(bytes);
    return this.end;
  }

  /** What it held is lost. */
  resize(bytes: usize): usize {
    this.clear();
    this.end = this.reserve(bytes) + bytes;
    return this.start;
  }

  push<Value>(value: Value): void {
    if (this.end + sizeof<Value>() >= this.limit) this.grow(sizeof<Value>());
    const at = this.end;
    store<Value>(at, value);
    this.end = at + sizeof<Value>();
  }

  /** In vectors, since `memory.copy` is a slow call for the short runs that most are. */
  append(source: usize, bytes: usize): void {
    const at = inline.always(this.reserve(bytes));
    let done: usize = 0;
    do v128.store(at + done, v128.load(source + done));
    while ((done += 16) < bytes);
    this.end = at + bytes;
  }

  /** Seven bits to a byte, the lowest first. */
  pushVarint(value: u32): void {
    this.end = putVarint(this.reserve(MAX_VARINT_BYTES), value);
  }

  private grow(more: usize): void {
    const bytes = this.bytes;
    const capacity = max(bytes + more + (more >> 2) + 64, (this.limit - this.start) * 2);
    const start = allocate(capacity + SLACK);
    memory.copy(start, this.start, bytes);
    this.start = start;
    this.end = start + bytes;
    this.limit = start + capacity;
  }
}

export const MAX_VARINT_BYTES: usize = 5;

/** Gives where it ends. */
export function putVarint(at: usize, value: u32): usize {
  for (; value > 0x7f; value >>= 7) store<u8>(at++, value | 0x80);
  store<u8>(at, value);
  return at + 1;
}

/** Where the varint that was read last ends. */
export let afterVarint: usize = 0;

export function varintAt(at: usize): u32 {
  let byte: u32 = load<u8>(at++);
  let value = byte & 0x7f;
  for (let shift: u32 = 7; byte > 0x7f; shift += 7) {
    byte = load<u8>(at++);
    value |= (byte & 0x7f) << shift;
  }
  afterVarint = at;
  return value;
}

export function resizeList(list: List, bytes: usize): usize {
  return list.resize(bytes);
}
