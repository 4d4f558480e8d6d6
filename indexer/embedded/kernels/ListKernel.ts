import { getRandomValues } from 'node:crypto';
import { Kernel } from '../../../common/index.js';

/** A `List` of parts.as/memory.ts that a kernel exports. Asking for its address is slow, so hot code keeps it. */
export interface List {
  readonly value: number;
}

export interface ListFunctions {
  resizeList(list: number, bytes: number): number;
  seedTables?(): void;
}

const SPELLING_HEAD_UNITS = 2;
/** A longer text is copied sooner by a call than by a loop. */
const MOST_LOOPED_UNITS = 48;

const randomBits = (): number => getRandomValues(new Int32Array(1))[0];

/** A kernel that lays out its own memory, and trades data with its host in lists. A view lasts until the next call. */
export class ListKernel<Functions extends ListFunctions> extends Kernel<Functions> {
  private bytes = Buffer.alloc(0);
  private allUnits = new Uint16Array(0);
  private numbers = new Uint32Array(0);

  /** `name` is that of its file in this folder. */
  constructor(name: string, host: WebAssembly.ModuleImports = {}) {
    super(new URL(`./${name}.wasm`, import.meta.url), { ...host, randomBits });
    this.functions.seedTables?.();
  }

  /** All of the memory, in which the code unit at an address has half that as its index. */
  get units(): Uint16Array {
    this.renewViews();
    return this.allUnits;
  }

  byteLength(list: number): number {
    this.renewViews();
    return this.numbers[(list >>> 2) + 1] - this.numbers[list >>> 2];
  }

  bytesOf(list: number): Uint8Array {
    const length = this.byteLength(list);
    return new Uint8Array(this.bytes.buffer, this.numbers[list >>> 2], length);
  }

  numbersOf(list: number): Int32Array {
    const length = this.byteLength(list) >> 2;
    return new Int32Array(this.bytes.buffer, this.numbers[list >>> 2], length);
  }

  /** Gives the list so many bytes, for the caller to fill, and says where they are. */
  resize(list: number, bytes: number): number {
    const start = this.functions.resizeList(list, bytes) >>> 0;
    this.renewViews();
    return start;
  }

  fill(list: number, { buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const start = this.resize(list, byteLength);
    this.bytes.set(new Uint8Array(buffer, byteOffset, byteLength), start);
    return start;
  }

  /** A NUL follows the text. */
  fillWithText(list: number, text: string): number {
    const start = this.resize(list, text.length * 2 + 2);
    this.allUnits[this.write(text, start >>> 1)] = 0;
    return start;
  }

  /** As parts.as/spellings.ts reads them. */
  fillWithSpellings(list: number, texts: readonly string[]): void {
    let units = 0;
    for (const text of texts) units += SPELLING_HEAD_UNITS + text.length;
    let at = this.resize(list, units * 2) >>> 1;
    for (const text of texts) {
      this.allUnits[at] = text.length * 2;
      this.allUnits[at + 1] = text.length >> 15;
      at = this.write(text, at + SPELLING_HEAD_UNITS);
    }
  }

  private write(text: string, start: number): number {
    const { allUnits } = this;
    // Strings come in so many makes that looking up their length and methods at each step is slow.
    const { length } = text;
    if (length > MOST_LOOPED_UNITS) this.bytes.write(text, start * 2, 'utf16le');
    else for (let at = 0; at < length; at++) allUnits[start + at] = String.prototype.charCodeAt.call(text, at);
    return start + length;
  }

  /** They become empty when the memory grows. */
  private renewViews(): void {
    if (this.numbers.length > 0) return;
    const { buffer } = this;
    this.bytes = Buffer.from(buffer);
    this.allUnits = new Uint16Array(buffer);
    this.numbers = new Uint32Array(buffer);
  }
}
