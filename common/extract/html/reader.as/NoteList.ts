import { IntList } from './IntList';
import { TextBuffer } from './TextBuffer';

/** Texts with a number each, such as that of a line. The host reads both fields. */
export class NoteList {
  readonly texts: TextBuffer = new TextBuffer();
  /** For each text: its number, and where it ends. */
  readonly entries: IntList = new IntList();

  get count(): i32 {
    return this.entries.length >> 1;
  }

  add(number: i32, start: i32, end: i32): void {
    this.texts.add(start, end);
    this.entries.push(number);
    this.entries.push(this.texts.length);
  }
}
