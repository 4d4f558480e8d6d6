import type { TextRun } from './TextRun.js';
import { isBlank } from '../../document/whitespace.js';

const SPACE = 0x20;
const DELETE = 0x7f;
const LINE_BREAK = 0x0a;
/** The memory of one page is kept for the next, up to this size. */
const MAX_KEPT_UNITS = 1 << 20;

let keptUnits = new Uint16Array(1 << 14);

/** The lines of a page's text, made tidy as they grow, with no string for any. One is in use at a time. */
export class LineBuffer {
  length = 0;
  lineStart = 0;
  private units = keptUnits;
  private bytes = Buffer.from(this.units.buffer);
  private owesSpace = false;

  get isLineEmpty(): boolean {
    return this.length === this.lineStart;
  }

  /** Gives how much the line has grown, without a space in front. */
  add({ units: source, start, end }: TextRun): number {
    if (this.length + end - start + 2 > this.units.length) this.grow(end - start + 2);
    const { units, lineStart, length: before } = this;
    let { length, owesSpace } = this;
    for (let at = start; at < end; at++) {
      const unit = source[at];
      if (unit <= SPACE || (unit >= DELETE && isBlank(unit))) {
        owesSpace = true;
        continue;
      }
      if (owesSpace && length > lineStart) units[length++] = SPACE;
      owesSpace = false;
      units[length++] = unit;
    }
    this.length = length;
    this.owesSpace = owesSpace;
    return length > before && units[before] === SPACE ? length - before - 1 : length - before;
  }

  addSpace(): void {
    this.owesSpace = true;
  }

  endsWith(character: string): boolean {
    return !this.isLineEmpty && this.units[this.length - 1] === character.charCodeAt(0);
  }

  /** Takes back the end of the current line. A space at either end of that still parts the words around it. */
  cutAt(start: number): void {
    this.owesSpace ||= this.units[start] === SPACE;
    this.length = start;
  }

  endLine(): void {
    this.units[this.length++] = LINE_BREAK;
    this.lineStart = this.length;
  }

  /** From a place in the current line to its end. */
  textFrom(start: number): string {
    const first = start < this.length && this.units[start] === SPACE ? start + 1 : start;
    return this.bytes.toString('utf16le', first * 2, this.length * 2);
  }

  /** The ended lines. */
  text(): string {
    return this.bytes.toString('utf16le', 0, Math.max(0, this.lineStart - 1) * 2);
  }

  private grow(room: number): void {
    const larger = new Uint16Array(Math.max(this.length + room, this.units.length * 2));
    larger.set(this.units);
    this.units = larger;
    this.bytes = Buffer.from(larger.buffer);
    if (larger.length <= MAX_KEPT_UNITS) keptUnits = larger;
  }
}
