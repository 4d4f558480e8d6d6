import { VERBATIM_END } from '../../document/blockColumns.js';
import type { TextRun } from './TextRun.js';

const [TAB, LINE_FEED, RETURN, SPACE] = [0x09, 0x0a, 0x0d, 0x20];

/** Most pages fit, so they need no memory of their own. One buffer is in use at a time. */
const sharedUnits = new Uint16Array(1 << 16);

/** Keeps preformatted text as it was written, with no string for each of the spans that a highlighter cuts it into. */
export class CodeBuffer {
  length = 0;
  private units = sharedUnits;
  private ended = 0;

  /** Treats control characters as `tidyCode` does. */
  add({ units: source, start, end }: TextRun): void {
    const units = this.withRoom(end - start);
    let { length } = this;
    for (let at = start; at < end; at++) {
      const unit = source[at];
      if ((unit >= SPACE && unit < 0x7f) || unit >= 0xa0 || unit === LINE_FEED || unit === TAB) units[length++] = unit;
      else if (unit !== RETURN) units[length++] = SPACE;
      else if (source[at + 1] !== LINE_FEED) units[length++] = LINE_FEED;
    }
    this.length = length;
  }

  addLineBreak(): void {
    this.withRoom(1)[this.length++] = LINE_FEED;
  }

  /** Takes back what was added from a place on, within the current line. */
  cutAt(start: number): void {
    this.length = Math.min(this.length, Math.max(start, this.ended));
  }

  /** What was added since the last call belongs to one line of the searchable text. */
  endLine(): void {
    this.withRoom(1)[this.length++] = VERBATIM_END.charCodeAt(0);
    this.ended = this.length;
  }

  /** The ended lines, in UTF-8. */
  bytes(): Uint8Array {
    return Buffer.from(Buffer.from(this.units.buffer).toString('utf16le', 0, this.ended * 2));
  }

  private withRoom(room: number): Uint16Array {
    if (this.length + room <= this.units.length) return this.units;
    const larger = new Uint16Array((this.length + room) * 2);
    larger.set(this.units);
    return (this.units = larger);
  }
}
