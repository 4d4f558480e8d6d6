/** A growing buffer of bytes and of varints: seven bits to a byte, the lowest first. */
export class ByteWriter {
  length = 0;
  /** What was written, and more. It is replaced as it grows. */
  buffer: Uint8Array;
  /** Of `buffer`, to write text. */
  private view?: Buffer;

  constructor(capacity = 256) {
    this.buffer = new Uint8Array(capacity);
  }

  byte(value: number): void {
    if (this.length === this.buffer.length) this.reserve(1);
    this.buffer[this.length++] = value;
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

  /** The length of its UTF-8, then that. */
  text(text: string): void {
    this.varint(Buffer.byteLength(text));
    this.utf8(text);
  }

  utf8(text: string): void {
    this.reserve(text.length * 3);
    if (this.view?.buffer !== this.buffer.buffer) this.view = Buffer.from(this.buffer.buffer);
    this.length += this.view.write(text, this.length);
  }

  bytes(source: Uint8Array, start = 0, end = source.length): void {
    this.reserve(end - start);
    const { buffer } = this;
    if (end - start > 64) {
      buffer.set(source.subarray(start, end), this.length);
      this.length += end - start;
    } else {
      let { length } = this;
      for (let i = start; i < end; i++) buffer[length++] = source[i];
      this.length = length;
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

  reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = new Uint8Array(Math.max(this.length + count, this.buffer.length * 2));
    larger.set(this.buffer);
    this.buffer = larger;
  }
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
    const length = this.varint();
    return decodeUtf8(this.bytes, this.at, (this.at += length));
  }

  skipText(): void {
    const length = this.varint();
    this.at += length;
  }
}

/** A number below 2^31 in four bytes, the lowest first. */
export function fixedAt(bytes: Uint8Array, at: number): number {
  return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
}

export function decodeUtf8(bytes: Uint8Array, start: number, end: number): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start).toString();
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

export const encodeJson = (value: unknown): Uint8Array => bytesOf(Buffer.from(JSON.stringify(value)));

export function decodeJson<Value>(bytes: Uint8Array): Value {
  return JSON.parse(decodeUtf8(bytes, 0, bytes.length)) as Value;
}
