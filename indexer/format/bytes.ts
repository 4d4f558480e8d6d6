/** A growing buffer of bytes and of varints: seven bits to a byte, the lowest first. */
export class ByteWriter {
  length = 0;
  private buffer: Uint8Array;

  constructor(capacity = 256) {
    this.buffer = new Uint8Array(capacity);
  }

  /** For a whole number below 2^31. */
  varint(value: number): void {
    if (this.length + 5 > this.buffer.length) this.reserve(5);
    const { buffer } = this;
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) buffer[this.length++] = rest | 0x80;
    buffer[this.length++] = rest;
  }

  /** For a whole number below 2^53. */
  wide(value: number): void {
    this.varint(value % 2 ** 28);
    this.varint(Math.floor(value / 2 ** 28));
  }

  /** The count of UTF-16 code units from `start` on, then each as a varint. */
  text(text: string, start = 0): void {
    this.varint(text.length - start);
    for (let i = start; i < text.length; i++) this.varint(text.charCodeAt(i));
  }

  bytes(source: Uint8Array, start = 0, end = source.length): void {
    this.reserve(end - start);
    const { buffer } = this;
    if (end - start > 64) {
      buffer.set(source.subarray(start, end), this.length);
      this.length += end - start;
    } else {
      for (let i = start; i < end; i++) buffer[this.length++] = source[i];
    }
  }

  append(other: ByteWriter): void {
    this.bytes(other.buffer, 0, other.length);
  }

  /** A copy of what was written. The writer is empty afterwards. */
  take(): Uint8Array {
    const bytes = this.buffer.slice(0, this.length);
    this.length = 0;
    return bytes;
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = new Uint8Array(Math.max(this.length + count, this.buffer.length * 2));
    larger.set(this.buffer);
    this.buffer = larger;
  }
}

export function varintLength(value: number): number {
  return value < 0x80 ? 1 : value < 0x4000 ? 2 : value < 0x200000 ? 3 : value < 0x10000000 ? 4 : 5;
}

export const NO_BYTES: Uint8Array = new Uint8Array(0);

/** Reads what a ByteWriter wrote. */
export class ByteReader {
  constructor(
    public bytes: Uint8Array = NO_BYTES,
    public at = 0,
  ) {}

  get hasMore(): boolean {
    return this.at < this.bytes.length;
  }

  varint(): number {
    const { bytes } = this;
    let byte = bytes[this.at++];
    let value = byte & 0x7f;
    for (let shift = 7; byte > 0x7f; shift += 7) {
      byte = bytes[this.at++];
      value |= (byte & 0x7f) << shift;
    }
    return value;
  }

  wide(): number {
    return this.varint() + this.varint() * 2 ** 28;
  }

  text(): string {
    const codes: number[] = [];
    for (let count = this.varint(); count > 0; count--) codes.push(this.varint());
    return String.fromCharCode(...codes);
  }

  skipText(): void {
    for (let count = this.varint(); count > 0; count--) this.varint();
  }
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

export const encodeJson = (value: unknown): Uint8Array => bytesOf(Buffer.from(JSON.stringify(value)));

export function decodeJson<Value>(bytes: Uint8Array): Value {
  return JSON.parse(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString()) as Value;
}
