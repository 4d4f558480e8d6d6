import { decodeHTML } from 'entities/decode';
import { PageRefusedError } from '../../platform/errors.js';
import { Attributes } from './Attributes.js';
import { HEADINGS, type Tag } from './tags.js';
import { type TagListener, TagScanner } from './TagScanner.js';
import { TagTable } from './TagTable.js';
import type { TextRun } from './TextRun.js';

export const MAX_NESTING = 5000;

/** Every `open` is matched by a `close` with the same depth. `attributes` is valid only during the call. */
export interface ElementVisitor {
  open(tag: Tag, attributes: Attributes, depth: number): void;
  close(tag: Tag, depth: number): void;
  text(run: TextRun): void;
}

export function walkElements(html: string, visitor: ElementVisitor): void {
  new ElementWalker(html, visitor).walk();
}

/** Pairs tags much as a browser does, in constant time for each. */
class ElementWalker implements TagListener {
  private readonly tags = TagTable.forNextPage();
  /** By depth, up to `depth`: the open elements, and for each the next outer one of its name and the innermost barrier. */
  private readonly stack: Tag[] = [];
  private readonly outerNamesakes: number[] = [];
  private readonly barriers: number[] = [];
  private depth = 0;
  private readonly attributes: Attributes;
  private readonly paragraph = this.tags.named('p');
  private foreignElements = 0;

  constructor(
    private readonly html: string,
    private readonly visitor: ElementVisitor,
  ) {
    this.attributes = new Attributes(html);
  }

  get isInForeignContent(): boolean {
    return this.foreignElements > 0;
  }

  walk(): void {
    new TagScanner(this.html, this.tags, this.attributes, this).scan();
    this.closeFrom(0);
  }

  /** XHTML means `<script/>` and `<nav/>` to be empty. Reading HTML that way too can lose no text. */
  startTag(tag: Tag, isSelfClosing: boolean): void {
    this.open(tag, isSelfClosing || tag.isVoid);
  }

  endTag(tag: Tag): void {
    if (tag.name === 'body' || tag.name === 'html') return;
    const depth = tag.isHeading ? this.tags.innermost(HEADINGS) : tag.openAt;
    if (depth >= 0 && (tag.isTablePart || tag.name === 'template' || depth >= this.barrier())) {
      this.closeFrom(depth);
    } else if (tag === this.paragraph || tag.name === 'br') {
      this.attributes.clear();
      this.open(tag, true);
    }
  }

  text(run: TextRun, mayHaveAmpersand: boolean): void {
    this.visitor.text(mayHaveAmpersand && !this.parent()?.hasRawText ? run.hold(decodeHTML(run.toString())) : run);
  }

  private open(tag: Tag, isEmpty: boolean): void {
    this.closeImpliedBy(tag);
    const { depth } = this;
    if (depth >= MAX_NESTING) throw new PageRefusedError(`its elements nest more than ${MAX_NESTING} deep`);
    this.visitor.open(tag, this.attributes, depth);
    if (isEmpty) return this.visitor.close(tag, depth);
    this.stack[depth] = tag;
    this.outerNamesakes[depth] = tag.openAt;
    this.barriers[depth] = tag.isBarrier ? depth : this.barrier();
    tag.openAt = this.depth++;
    if (tag.isForeign) this.foreignElements++;
  }

  private closeImpliedBy(tag: Tag): void {
    if (tag.closesParagraph) {
      const depth = this.paragraph.openAt;
      if (depth > this.barrier()) this.closeFrom(depth);
    }
    if (tag.isHeading && this.parent()?.isHeading) this.closeFrom(this.depth - 1);
    if (tag.siblings) {
      const depth = this.tags.innermost(tag.siblings.closes);
      if (depth >= 0 && depth > this.tags.innermost(tag.siblings.within)) this.closeFrom(depth);
    }
  }

  private closeFrom(depth: number): void {
    while (this.depth > depth) {
      const tag = this.stack[--this.depth];
      tag.openAt = this.outerNamesakes[this.depth];
      if (tag.isForeign) this.foreignElements--;
      this.visitor.close(tag, this.depth);
    }
  }

  private parent(): Tag | undefined {
    return this.depth > 0 ? this.stack[this.depth - 1] : undefined;
  }

  private barrier(): number {
    return this.depth > 0 ? this.barriers[this.depth - 1] : -1;
  }
}
