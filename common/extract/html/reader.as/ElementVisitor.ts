import { Attributes } from './Attributes';
import * as host from './host';
import { Tag } from './Tag';

/** Hands a page to the host. Every `open` is matched by a `close` with the same depth. */
export class ElementVisitor {
  /** `attributes` are those of the element that is being opened. */
  constructor(protected readonly attributes: Attributes) {}

  open(tag: Tag, depth: i32): void {
    host.open(tag, depth);
  }

  close(tag: Tag, depth: i32): void {
    host.close(tag, depth);
  }

  text(start: i32, end: i32): void {
    host.text(start, end);
  }
}
