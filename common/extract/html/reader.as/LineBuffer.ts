import { TextBuffer } from './TextBuffer';
import { DELETE, isBlank, LINE_FEED, setUnit, SPACE, unitAt } from './units';

/** Lines of text, made tidy as they grow. A line feed follows each that has ended. */
export class LineBuffer extends TextBuffer {
  /** The length of the lines that have ended. */
  lineStart: i32 = 0;
  private owesSpace: bool = false;

  get isLineEmpty(): bool {
    return this.length === this.lineStart;
  }

  /** Gives how much the line has grown, without a space in front. */
  addWords(start: i32, end: i32): i32 {
    this.makeRoom(end - start + 2);
    const before = this.end;
    let to = before;
    let hasWords = i32(!this.isLineEmpty);
    let owesSpace = i32(this.owesSpace);
    // Where words end cannot be predicted, so both units are always written, and kept or not.
    for (let at = start; at < end; at++) {
      const unit = unitAt(at);
      const isShown = i32(unit < DELETE ? unit > SPACE : !isBlank(unit));
      setUnit(to, SPACE);
      to += owesSpace & hasWords & isShown;
      setUnit(to, unit);
      to += isShown;
      hasWords |= isShown;
      owesSpace = isShown ^ 1;
    }
    this.end = to;
    this.owesSpace = owesSpace !== 0;
    return to > before && unitAt(before) === SPACE ? to - before - 1 : to - before;
  }

  addSpace(): void {
    this.owesSpace = true;
  }

  endsWith(unit: i32): bool {
    return !this.isLineEmpty && unitAt(this.end - 1) === unit;
  }

  /** Takes back the end of the current line. A space at either end of that still parts the words around it. */
  takeBack(length: i32): void {
    if (unitAt(this.start + length) === SPACE) this.owesSpace = true;
    this.cutAt(length);
  }

  endLine(): void {
    this.addUnit(LINE_FEED);
    this.lineStart = this.length;
  }

  /** Where the words begin that were added once the text had this length. */
  wordsAfter(length: i32): i32 {
    const at = min(this.start + length, this.end);
    return at < this.end && unitAt(at) === SPACE ? at + 1 : at;
  }
}
