import type { Attributes } from './Attributes.js';
import type { ElementVisitor } from './ElementWalker.js';
import type { Tag } from './tags.js';
import { tidy } from './whitespace.js';

const NOWHERE = -1;

/** Collects the body text, block by block, without marked-up navigation. */
export class TextCollector implements ElementVisitor {
  readonly lines: string[] = [];
  readonly headings: number[] = [];
  private block = '';
  private navigationDepth = NOWHERE;
  private headingDepth = NOWHERE;

  open(tag: Tag, attributes: Attributes, depth: number): void {
    if (this.navigationDepth !== NOWHERE) return;
    if (tag.name === 'nav' || attributes.lists('role', 'navigation')) {
      this.endBlock();
      this.navigationDepth = depth;
    } else if (tag.isBlock) {
      this.endBlock();
      if (tag.isHeading && this.headingDepth === NOWHERE) this.headingDepth = depth;
    } else if (tag.name === 'br' || tag.name === 'img') {
      this.block += ' ';
    }
  }

  close(tag: Tag, depth: number): void {
    if (depth === this.navigationDepth) this.navigationDepth = NOWHERE;
    if (tag.isBlock) this.endBlock();
    if (depth === this.headingDepth) this.headingDepth = NOWHERE;
  }

  text(text: string): void {
    if (this.navigationDepth === NOWHERE) this.block += text;
  }

  endBlock(): void {
    if (this.block === '') return;
    const line = tidy(this.block);
    this.block = '';
    if (line === '') return;
    if (this.headingDepth !== NOWHERE) this.headings.push(this.lines.length);
    this.lines.push(line);
  }
}
