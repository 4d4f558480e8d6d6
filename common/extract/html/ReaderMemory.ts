import type { LineNote } from '../../document/blockColumns.js';

/** Reads and writes the texts and lists of the reader's kernel. A place is the number of a code unit in its memory. */
export class ReaderMemory {
  private knownBytes: Buffer = Buffer.alloc(0);
  private knownIntegers: Int32Array = new Int32Array(0);

  constructor(private readonly kernel: { readonly buffer: ArrayBuffer }) {}

  get bytes(): Buffer {
    // The kernel grows its memory by itself, which empties all views of it.
    if (this.knownBytes.length === 0) this.knownBytes = Buffer.from(this.kernel.buffer);
    return this.knownBytes;
  }

  get integers(): Int32Array {
    if (this.knownIntegers.length === 0) this.knownIntegers = new Int32Array(this.kernel.buffer);
    return this.knownIntegers;
  }

  text(start: number, end: number): string {
    return this.bytes.toString('utf16le', 2 * start, 2 * end);
  }

  /** Gives its length. */
  write(text: string, start: number): number {
    return this.bytes.write(text, 2 * start, 2 * text.length, 'utf16le') / 2;
  }

  /** The text of a Span. */
  span(address: number): string {
    return this.text(this.field(address, 0), this.field(address, 1));
  }

  /** A view of an IntList, valid until the kernel runs again. */
  list(address: number): Int32Array {
    const start = this.field(address, 0) >>> 2;
    return this.integers.subarray(start, start + this.field(address, 1));
  }

  /** The entries of a NoteList. */
  notes(address: number): LineNote[] {
    const notes: LineNote[] = [];
    const entries = this.list(this.field(address, 1));
    const texts = entries.length === 0 ? '' : this.span(this.field(address, 0));
    for (let at = 0, start = 0; at < entries.length; at += 2)
      notes.push([entries[at], texts.slice(start, (start = entries[at + 1]))]);
    return notes;
  }

  private field(address: number, number: number): number {
    return this.integers[(address >>> 2) + number];
  }
}
