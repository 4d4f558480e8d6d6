import { decodeHTML } from 'entities/decode';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { PageRefusedError } from '../errors.js';
import { Attributes } from './Attributes.js';
import { HEADINGS, type Tag } from './tags.js';
import { TagTable } from './TagTable.js';

export const MAX_NESTING = 5000;

/** Every `open` is matched by a `close` with the same depth. `attributes` is valid only during the call. */
export interface ElementVisitor {
  open(tag: Tag, attributes: Attributes, depth: number): void;
  close(tag: Tag, depth: number): void;
  text(text: string): void;
}

export function walkElements(html: string, visitor: ElementVisitor): void {
  const tokenizer = new Tokenizer(
    { decodeEntities: false, recognizeSelfClosing: true },
    new ElementWalker(html, visitor),
  );
  tokenizer.write(html);
  tokenizer.end();
}

/**
 * Pairs the tokenizer's tags much as a browser does, in constant time for each. The Parser of htmlparser2
 * takes time in proportion to the depth for each tag, and never closes a paragraph that holds an unclosed element.
 */
class ElementWalker implements TokenizerCallbacks {
  private readonly tags = TagTable.forNextPage();
  private readonly stack: Tag[] = [];
  private readonly barriers: number[] = [];
  private readonly attributes: Attributes;
  private readonly paragraph = this.tags.named('p');
  private starting = this.paragraph;
  private foreignElements = 0;

  constructor(
    private readonly html: string,
    private readonly visitor: ElementVisitor,
  ) {
    this.attributes = new Attributes(html);
  }

  onopentagname(start: number, end: number): void {
    this.starting = this.tags.at(this.html, start, end);
    this.attributes.clear();
  }

  onattribname(start: number, end: number): void {
    this.attributes.addName(start, end);
  }

  onattribdata(start: number, end: number): void {
    this.attributes.setLastValue(start, end);
  }

  onopentagend(): void {
    this.open(this.starting, this.starting.isVoid);
  }

  /** XHTML means `<script/>` and `<nav/>` to be empty. Reading HTML that way too can lose no text. */
  onselfclosingtag(): void {
    this.open(this.starting, true);
  }

  onclosetag(start: number, end: number): void {
    const tag = this.tags.at(this.html, start, end);
    if (tag.name === 'body' || tag.name === 'html') return;
    const depth = tag.isHeading ? this.innermost(HEADINGS) : last(tag.openAt);
    if (depth >= 0 && (tag.isTablePart || tag.name === 'template' || depth >= this.barrier())) {
      this.closeFrom(depth);
    } else if (tag === this.paragraph || tag.name === 'br') {
      this.attributes.clear();
      this.open(tag, true);
    }
  }

  ontext(start: number, end: number): void {
    const text = this.html.slice(start, end);
    this.visitor.text(text.includes('&') && !this.stack.at(-1)?.hasRawText ? decodeHTML(text) : text);
  }

  onend(): void {
    this.closeFrom(0);
  }

  isInForeignContext(): boolean {
    return this.foreignElements > 0;
  }

  onattribend(): void {}
  onattribentity(): void {}
  ontextentity(): void {}
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}

  private open(tag: Tag, isEmpty: boolean): void {
    this.closeImpliedBy(tag);
    const depth = this.stack.length;
    if (depth >= MAX_NESTING) throw new PageRefusedError(`its elements nest more than ${MAX_NESTING} deep`);
    this.visitor.open(tag, this.attributes, depth);
    if (isEmpty) return this.visitor.close(tag, depth);
    this.stack.push(tag);
    tag.openAt.push(depth);
    if (tag.isBarrier) this.barriers.push(depth);
    if (tag.isForeign) this.foreignElements++;
  }

  private closeImpliedBy(tag: Tag): void {
    if (tag.closesParagraph) {
      const depth = last(this.paragraph.openAt);
      if (depth > this.barrier()) this.closeFrom(depth);
    }
    if (tag.isHeading && this.stack.at(-1)?.isHeading) this.closeFrom(this.stack.length - 1);
    if (tag.siblings) {
      const depth = this.innermost(tag.siblings.closes);
      if (depth >= 0 && depth > this.innermost(tag.siblings.within)) this.closeFrom(depth);
    }
  }

  private closeFrom(depth: number): void {
    while (this.stack.length > depth) {
      const tag = this.stack.pop() as Tag;
      tag.openAt.pop();
      if (tag.isBarrier) this.barriers.pop();
      if (tag.isForeign) this.foreignElements--;
      this.visitor.close(tag, this.stack.length);
    }
  }

  private innermost(names: readonly string[]): number {
    let depth = -1;
    for (const name of names) depth = Math.max(depth, last(this.tags.named(name).openAt));
    return depth;
  }

  private barrier(): number {
    return last(this.barriers);
  }
}

const last = (depths: readonly number[]): number => (depths.length > 0 ? depths[depths.length - 1] : -1);
