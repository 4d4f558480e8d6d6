import { decodeHTML } from 'entities/decode';
import { Attributes } from './Attributes.js';
import { ForeignContent } from './ForeignContent.js';
import { type ElementVisitor, NO_ATTRIBUTES, OpenElements } from './OpenElements.js';
import { TableRules } from './TableRules.js';
import {
  BUTTON_SCOPE,
  HEADINGS,
  ITEM_SCOPE,
  LIST_SCOPE,
  MARKERS,
  SCOPE,
  SHADOW_ROOT,
  SPECIAL,
  type Tag,
  TEMPLATES,
} from './tags.js';
import { type TagListener, TagScanner, unitsOf } from './TagScanner.js';
import { TagTable } from './TagTable.js';
import type { TextRun } from './TextRun.js';

export type { ElementVisitor };

const XHTML_START = /^\s*<\?xml|<html\s[^<>]*xmlns\s*=/;
const SNIFFED_LENGTH = 1024;
/** Chromium nests no deeper, so it shows a page of countless `<div/>`, which must not be refused for its depth. */
const BROWSER_NESTING = 512;
const LIST_ITEMS = ['li'];
const DEFINITION_ITEMS = ['dd', 'dt'];

export function walkElements(html: string, visitor: ElementVisitor): void {
  new ElementWalker(html, visitor).walk();
}

/** Pairs tags by the HTML standard's rules, but builds no tree, and takes time in proportion to the page. */
class ElementWalker implements TagListener {
  private readonly tags = TagTable.forNextPage();
  private readonly paragraph = this.tags.named('p');
  private readonly attributes: Attributes;
  private readonly scanner: TagScanner;
  private readonly elements: OpenElements;
  private readonly foreign: ForeignContent;
  private readonly tables: TableRules;
  /** XHTML means `<script/>` and `<nav/>` to be empty, and reading them so loses no text where it was sent as HTML. */
  private readonly mayBeXhtml: boolean;
  /** Forms do not nest: until its end tag has come, no other begins. */
  private isInForm = false;

  constructor(
    html: string,
    private readonly visitor: ElementVisitor,
  ) {
    const units = unitsOf(html);
    this.attributes = new Attributes(html, units);
    this.scanner = new TagScanner(html, units, this.tags, this.attributes, this);
    this.elements = new OpenElements(visitor, this.attributes, (at) => this.readAttributes(at), html.length);
    this.foreign = new ForeignContent(this.elements, this.tags, this.attributes);
    this.tables = new TableRules(this.elements, this.tags);
    this.mayBeXhtml = XHTML_START.test(html.slice(0, SNIFFED_LENGTH));
  }

  get allowsCdata(): boolean {
    return this.mayBeXhtml || this.foreign.isActive;
  }

  walk(): void {
    this.scanner.scan();
    this.elements.closeInside(-1);
  }

  startTag(written: Tag, attributesAt: number, isSelfClosing: boolean): boolean {
    const { elements, foreign } = this;
    if (foreign.isActive && foreign.startTag(written, attributesAt, isSelfClosing)) return false;
    const tag = this.meaningOf(written);
    if (elements.current?.name === 'head' && !tag.isHeadContent && tag.name !== 'noscript')
      elements.close(elements.depth - 1);
    const { reopenings } = elements;
    const isPlaced = tag.isPlainInline || this.makeRoomFor(tag);
    if (isPlaced && tag.resumesFormatting) elements.resumeFormatting();
    if (elements.reopenings > reopenings) this.readAttributes(attributesAt);
    if (tag.isForeign) {
      foreign.open(tag.name === 'svg' ? 'svg' : 'math', tag, attributesAt, isSelfClosing);
      return false;
    }
    const isEmpty = tag.isVoid || !isPlaced || (isSelfClosing && this.mayCloseItself(tag));
    elements.open(tag, attributesAt, isEmpty);
    return tag.holdsOnlyText && !isEmpty;
  }

  endTag(tag: Tag): void {
    const { elements, foreign, tags } = this;
    if (foreign.isCurrent && foreign.endTag(tag)) return;
    if (tag.isFormatting) return this.endFormatting(tag);
    const { name } = tag;
    if (name === 'body' || name === 'html') return;
    if (name === 'form') return this.endForm(tag);
    if (tag === elements.current) return elements.close(tag.openAt);
    if (tag.isTablePart) return this.tables.endTag(tag);
    if (name === 'template') return void this.closeWithin(tags.innermost(TEMPLATES), []);
    if (tag.isHeading) return void this.closeWithin(tags.innermost(HEADINGS), SCOPE);
    const hasScope = (tag.isSpecial && name !== 'noscript') || name === 'dialog';
    const scope = name === 'p' ? BUTTON_SCOPE : name === 'li' ? LIST_SCOPE : hasScope ? SCOPE : SPECIAL;
    if (this.closeWithin(tag.openAt, scope) || (name !== 'p' && name !== 'br')) return;
    if (name === 'br') elements.resumeFormatting();
    this.attributes.clear();
    elements.open(tag, NO_ATTRIBUTES, true);
  }

  text(run: TextRun, mayHaveReferences: boolean): void {
    const { elements } = this;
    const parent = elements.current;
    if ((!parent?.holdsOnlyText || parent.name === 'plaintext') && !this.foreign.isActive) elements.resumeFormatting();
    this.visitor.text(mayHaveReferences ? run.hold(decodeHTML(run.toString())) : run);
  }

  private mayCloseItself({ name }: Tag): boolean {
    return (
      this.elements.depth >= BROWSER_NESTING || (this.mayBeXhtml && !(name === 'a' && this.attributes.has('href')))
    );
  }

  private meaningOf(tag: Tag): Tag {
    if (tag.name === 'image') return this.tags.named('img');
    const isShadowRoot =
      tag.name === 'template' && /^(?:open|closed)$/i.test(this.attributes.get('shadowrootmode') ?? '');
    return isShadowRoot ? this.tags.named(SHADOW_ROOT) : tag;
  }

  /** Closes what a start tag implies the end of. False if the element is out of place, and so holds nothing. */
  private makeRoomFor(tag: Tag): boolean {
    const { elements, tags } = this;
    if (tag.isTablePart && !this.tables.makeRoomFor(tag)) return false;
    switch (tag.name) {
      case 'html':
      case 'head':
      case 'body':
        return (
          tag.openAt < 0 &&
          (tag.name === 'body'
            ? tags.innermost(SCOPE) < 0
            : elements.depth <= 1 && (elements.current?.name ?? 'html') === 'html')
        );
      case 'form':
        if (tags.innermost(TEMPLATES) < 0) {
          if (this.isInForm) return false;
          this.isInForm = true;
        }
        if (this.tables.isBetweenCells) return false;
        break;
      case 'li':
        this.closeItem(LIST_ITEMS);
        break;
      case 'dd':
      case 'dt':
        this.closeItem(DEFINITION_ITEMS);
        break;
      case 'a':
      case 'nobr':
        this.endFormatting(tag);
        // Links do not nest, even where a table keeps the outer one from closing yet.
        if (tag.name === 'a' && tag.openAt >= 0 && tag.openAt > tags.innermost(MARKERS)) elements.abandon(tag.openAt);
        break;
      case 'button':
        this.closeWithin(tag.openAt, SCOPE);
        break;
      case 'input':
      case 'select':
        return !this.closeWithin(tags.named('select').openAt, SCOPE) || tag.name === 'input';
      case 'option':
      case 'optgroup':
        if (elements.current?.name === 'option') elements.close(elements.depth - 1);
        break;
      case 'rb':
      case 'rp':
      case 'rt':
      case 'rtc':
        if (tags.named('ruby').openAt > tags.innermost(SCOPE)) this.closeImplied();
    }
    if (tag.closesParagraph) this.closeWithin(this.paragraph.openAt, BUTTON_SCOPE);
    if (tag.isHeading && elements.current?.isHeading) elements.close(elements.depth - 1);
    return true;
  }

  /** Closes the element at a depth, if there is one and none of `scope` lies inside it. */
  private closeWithin(depth: number, scope: readonly string[]): boolean {
    const { elements } = this;
    if (depth < 0 || (depth < elements.depth - 1 && scope.length > 0 && depth < this.tags.innermost(scope)))
      return false;
    elements.close(depth);
    return true;
  }

  private closeItem(items: readonly string[]): void {
    const parent = this.elements.current?.name;
    if (parent !== 'ul' && parent !== 'ol' && parent !== 'dl') this.closeWithin(this.tags.innermost(items), ITEM_SCOPE);
  }

  private closeImplied(): void {
    while (this.elements.current?.endsByItself) this.elements.close(this.elements.depth - 1);
  }

  /** The standard's adoption agency: blocks that were opened inside the element go on without it. */
  private endFormatting(tag: Tag): void {
    const { elements, tags } = this;
    const depth = tag.openAt;
    if (elements.endSuspended(tag) || depth < 0) return;
    if (tag === elements.current) return elements.close(depth);
    if (depth < tags.innermost(SCOPE)) return;
    elements.closeAround(
      depth,
      Math.max(depth, tags.innermost(SPECIAL)),
      (inner) => inner.isSpecial || inner.isFormatting,
    );
  }

  private endForm(form: Tag): void {
    const { elements, tags } = this;
    if (tags.innermost(TEMPLATES) >= 0) return void this.closeWithin(form.openAt, SCOPE);
    const wasInForm = this.isInForm;
    this.isInForm = false;
    if (!wasInForm || form.openAt <= tags.innermost(SCOPE)) return;
    this.closeImplied();
    // Foreign elements are not opened again, so the form lasts as long as they do.
    if (!this.foreign.isCurrent) elements.closeAround(form.openAt, elements.depth - 1, () => true);
  }

  private readAttributes(at: number): number {
    if (at !== NO_ATTRIBUTES) return this.scanner.readAttributes(at) - at;
    this.attributes.clear();
    return 0;
  }
}
