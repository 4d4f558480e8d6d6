import { Question } from '../vocabulary';
import { Name } from './attributeNames';
import { Attributes } from './Attributes';
import { ElementVisitor } from './ElementVisitor';
import { ForeignContent } from './ForeignContent';
import { NestingRules } from './NestingRules';
import { OpenElements } from './OpenElements';
import { decodeReferences } from './references';
import { Namespace, Tag, Trait } from './Tag';
import { A, HEAD, IMAGE, IMG, MATH, NOSCRIPT, PLAINTEXT, SHADOW_ROOT, SVG, TEMPLATE, XMP } from './tags';
import { Markup, TagScanner } from './TagScanner';
import { TextBuffer } from './TextBuffer';
import { Span } from './units';

/** Chromium nests no deeper, so it shows a page of countless `<div/>`, which must not be refused for its depth. */
const BROWSER_NESTING = 512;

/** Pairs tags by the HTML standard's rules, but builds no tree, and takes time in proportion to the page. */
export class ElementWalker {
  private readonly scanner: TagScanner;
  private readonly elements: OpenElements;
  private readonly foreign: ForeignContent;
  private readonly rules: NestingRules;
  private readonly decoded: TextBuffer = new TextBuffer();

  /** XHTML means `<script/>` and `<nav/>` to be empty, and reading them so loses no text where it was sent as HTML. */
  constructor(
    html: Span,
    private readonly attributes: Attributes,
    private readonly visitor: ElementVisitor,
    private readonly mayBeXhtml: bool,
  ) {
    const elements = new OpenElements(visitor, attributes, html.length);
    this.scanner = new TagScanner(html.start, html.end, attributes);
    this.elements = elements;
    this.foreign = new ForeignContent(elements, attributes);
    this.rules = new NestingRules(elements, attributes);
  }

  walk(): void {
    while (!this.scanner.isDone) this.step();
    this.elements.closeInside(-1);
  }

  private step(): void {
    const scanner = this.scanner;
    if (scanner.readText()) this.text(scanner.hasAmpersand);
    if (scanner.isDone) return;
    const markup = scanner.readMarkup(this.mayBeXhtml || this.foreign.isActive);
    const tag = scanner.tag;
    if (markup === Markup.startTag) {
      if (this.startTag(tag, scanner.attributesAt) && scanner.readRawText(tag)) this.text(!tag.has(Trait.rawText));
    } else if (markup === Markup.endTag) {
      if (!this.foreign.isCurrent || !this.foreign.endTag(tag)) this.rules.endTag(tag);
    } else if (markup === Markup.cdata) this.text(false);
  }

  /** Gives whether what follows, up to the end tag, is text and no markup. */
  private startTag(written: Tag, attributesAt: i32): bool {
    const elements = this.elements;
    const isSelfClosing = this.attributes.isSelfClosing;
    if (this.foreign.isActive && this.foreign.startTag(written, attributesAt, isSelfClosing)) return false;
    const tag = this.meaningOf(written);
    if (elements.current === HEAD && !tag.has(Trait.headContent) && tag !== NOSCRIPT) elements.closeCurrent();
    const reopenings = elements.reopenings;
    const isPlaced = tag.has(Trait.plainInline) || this.rules.makeRoomFor(tag);
    if (isPlaced && (!tag.has(Trait.outsideFormatting) || tag === XMP)) elements.resumeFormatting();
    if (elements.reopenings > reopenings) this.attributes.read(attributesAt);
    if (tag === SVG || tag === MATH) {
      this.foreign.open(tag.within(tag === SVG ? Namespace.svg : Namespace.math), attributesAt, isSelfClosing);
      return false;
    }
    const isEmpty = tag.has(Trait.void) || !isPlaced || (isSelfClosing && this.mayCloseItself(tag));
    elements.open(tag, attributesAt, isEmpty);
    return tag.has(Trait.holdsOnlyText) && !isEmpty;
  }

  private text(mayHaveReferences: bool): void {
    const parent = this.elements.current;
    if ((!parent.has(Trait.holdsOnlyText) || parent === PLAINTEXT) && !this.foreign.isActive)
      this.elements.resumeFormatting();
    const written = this.scanner.text;
    if (mayHaveReferences) decodeReferences(written.start, written.end, false, this.decoded);
    const text: Span = mayHaveReferences ? this.decoded : written;
    this.visitor.text(text.start, text.end);
  }

  private mayCloseItself(tag: Tag): bool {
    return (
      this.elements.depth >= BROWSER_NESTING || (this.mayBeXhtml && !(tag === A && this.attributes.has(Name.href)))
    );
  }

  private meaningOf(tag: Tag): Tag {
    if (tag === IMAGE) return IMG;
    return tag === TEMPLATE && this.attributes.says(Name.shadowrootmode, Question.isShadowRoot) ? SHADOW_ROOT : tag;
  }
}
