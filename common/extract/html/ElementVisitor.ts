import type { Attributes } from './Attributes.js';

export interface Tag {
  /** In lower case. */
  name: string;
  isBlock: boolean;
}

/** Every `open` is matched by a `close` with the same depth. `attributes` is valid only during the call. */
export interface ElementVisitor {
  open(tag: Tag, attributes: Attributes, depth: number): void;
  close(tag: Tag, depth: number): void;
  text(text: string): void;
}
