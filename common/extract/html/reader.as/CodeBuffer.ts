import { TextBuffer } from './TextBuffer';
import { DELETE, FORM_FEED, LINE_FEED, NO_BREAK_SPACE, RETURN, setUnit, SPACE, TAB, unitAt } from './units';

/** Keeps preformatted text as it was written. A form feed follows that of each line of the searchable text. */
export class CodeBuffer extends TextBuffer {
  private ended: i32 = 0;

  /** Treats control characters as `tidyCode` does. */
  addCode(start: i32, end: i32): void {
    this.makeRoom(end - start);
    let to = this.end;
    for (let at = start; at < end; at++) {
      const unit = unitAt(at);
      if ((unit >= SPACE && unit < DELETE) || unit >= NO_BREAK_SPACE || unit === LINE_FEED || unit === TAB)
        setUnit(to++, unit);
      else if (unit !== RETURN) setUnit(to++, SPACE);
      else if (at + 1 === end || unitAt(at + 1) !== LINE_FEED) setUnit(to++, LINE_FEED);
    }
    this.end = to;
  }

  /** Takes back what was added once the text had this length, within the current line. */
  takeBack(length: i32): void {
    this.cutAt(min(this.length, max(length, this.ended)));
  }

  endLine(): void {
    this.addUnit(FORM_FEED);
    this.ended = this.length;
  }
}
