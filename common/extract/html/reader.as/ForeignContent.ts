import { Question } from '../vocabulary';
import { Name } from './attributeNames';
import { Attributes } from './Attributes';
import { MAX_NESTING, OpenElements } from './OpenElements';
import { Namespace, Tag, Trait } from './Tag';
import { ANNOTATION_XML, BR, FONT, P, SVG } from './tags';

/** By the depth of a foreign element: that of the nearest HTML element around it, and whether its children are HTML. */
const htmlDepths = new StaticArray<i32>(MAX_NESTING + 1);
const holdsHtml = new StaticArray<bool>(MAX_NESTING + 1);

/** The standard's rules for SVG and MathML, where any tag may close itself and no element holds raw text. */
export class ForeignContent {
  constructor(
    private readonly elements: OpenElements,
    private readonly attributes: Attributes,
  ) {}

  /** The current element is of SVG or MathML. */
  get isCurrent(): bool {
    return this.elements.current.namespace !== Namespace.html;
  }

  /** Text and start tags are too. */
  get isActive(): bool {
    return this.isCurrent && !holdsHtml[this.elements.depth - 1];
  }

  /** False if the tag is one of HTML. What was left open around it is closed then. */
  startTag(tag: Tag, attributesAt: i32, isSelfClosing: bool): bool {
    const attributes = this.attributes;
    const isHtmlFont =
      tag === FONT && (attributes.has(Name.color) || attributes.has(Name.face) || attributes.has(Name.size));
    if (tag.has(Trait.leavesForeignContent) || isHtmlFont) {
      this.leave();
      return false;
    }
    const parent = this.elements.current;
    const namespace = tag === SVG && parent.is(ANNOTATION_XML) ? Namespace.svg : parent.namespace;
    this.open(tag.within(namespace), attributesAt, isSelfClosing);
    return true;
  }

  /** False if the tag is left to the rules of HTML. */
  endTag(tag: Tag): bool {
    if (tag === P || tag === BR) {
      this.leave();
      return false;
    }
    const depth = max(tag.within(Namespace.svg).openAt, tag.within(Namespace.math).openAt);
    if (depth <= htmlDepths[this.elements.depth - 1]) return false;
    this.elements.close(depth);
    return true;
  }

  open(tag: Tag, attributesAt: i32, isSelfClosing: bool): void {
    const depth = this.elements.depth;
    htmlDepths[depth] = this.isCurrent ? htmlDepths[depth - 1] : depth - 1;
    holdsHtml[depth] =
      tag.has(Trait.integrationPoint) ||
      (tag.has(Trait.special) && this.attributes.says(Name.encoding, Question.isHtmlType));
    this.elements.open(tag, attributesAt, isSelfClosing);
  }

  private leave(): void {
    while (this.isActive) this.elements.closeCurrent();
  }
}
