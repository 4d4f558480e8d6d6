import { addressOf, allocateUnits, setUnit, Span } from './units';

/** A text that grows at its end, and moves when it is out of room. */
export class TextBuffer extends Span {
  private limit: i32 = 0;

  constructor() {
    super(0, 0);
  }

  add(start: i32, end: i32): void {
    this.makeRoom(end - start);
    memory.copy(addressOf(this.end), addressOf(start), addressOf(end - start));
    this.end += end - start;
  }

  addUnit(unit: i32): void {
    this.makeRoom(1);
    setUnit(this.end++, unit);
  }

  cutAt(length: i32): void {
    this.end = this.start + length;
  }

  makeRoom(units: i32): void {
    if (this.end + units > this.limit) this.grow(units);
  }

  private grow(units: i32): void {
    const length = this.length;
    const capacity = 2 * length + units + 16;
    const start = allocateUnits(capacity);
    memory.copy(addressOf(start), addressOf(this.start), addressOf(length));
    this.start = start;
    this.end = start + length;
    this.limit = start + capacity;
  }
}
