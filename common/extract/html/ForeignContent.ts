import type { Attributes } from './Attributes.js';
import type { OpenElements } from './OpenElements.js';
import { type Namespace, qualified, type Tag } from './tags.js';
import type { TagTable } from './TagTable.js';

const NAMESPACES = ['svg', 'math'] as const;
const HTML_TYPES = ['text/html', 'application/xhtml+xml'];

/** The standard's rules for SVG and MathML, where any tag may close itself and no element holds raw text. */
export class ForeignContent {
  /** By the depth of a foreign element: that of the nearest HTML element around it, and whether its children are HTML. */
  private readonly htmlDepths: number[] = [];
  private readonly holdsHtml: boolean[] = [];

  constructor(
    private readonly elements: OpenElements,
    private readonly tags: TagTable,
    private readonly attributes: Attributes,
  ) {}

  /** The current element is of SVG or MathML. */
  get isCurrent(): boolean {
    return this.elements.current !== undefined && this.elements.current.namespace !== 'html';
  }

  /** Text and start tags are too. */
  get isActive(): boolean {
    return this.isCurrent && !this.holdsHtml[this.elements.depth - 1];
  }

  /** False if the tag is one of HTML. What was left open around it is closed then. */
  startTag(tag: Tag, attributesAt: number, isSelfClosing: boolean): boolean {
    const { attributes } = this;
    if (
      tag.leavesForeignContent ||
      (tag.name === 'font' && ['color', 'face', 'size'].some((name) => attributes.has(name)))
    ) {
      this.leave();
      return false;
    }
    const parent = this.elements.current as Tag;
    this.open(
      tag.name === 'svg' && parent.name === 'annotation-xml' ? 'svg' : parent.namespace,
      tag,
      attributesAt,
      isSelfClosing,
    );
    return true;
  }

  /** False if the tag is left to the rules of HTML. */
  endTag({ name }: Tag): boolean {
    if (name === 'p' || name === 'br') {
      this.leave();
      return false;
    }
    const depth = Math.max(...NAMESPACES.map((namespace) => this.tags.named(qualified(namespace, name)).openAt));
    if (depth <= this.htmlDepths[this.elements.depth - 1]) return false;
    this.elements.close(depth);
    return true;
  }

  open(namespace: Namespace, { name }: Tag, attributesAt: number, isSelfClosing: boolean): void {
    const tag = this.tags.named(qualified(namespace, name));
    const { depth } = this.elements;
    this.htmlDepths[depth] = this.isCurrent ? this.htmlDepths[depth - 1] : depth - 1;
    this.holdsHtml[depth] =
      tag.isIntegrationPoint || (tag.isSpecial && HTML_TYPES.includes(this.attributes.keyword('encoding')));
    this.elements.open(tag, attributesAt, isSelfClosing);
  }

  private leave(): void {
    while (this.isActive) this.elements.close(this.elements.depth - 1);
  }
}
