import { PageRefusedError } from '../../platform/errors.js';
import type { Attributes } from './Attributes.js';
import type { Tag } from './tags.js';
import type { TextRun } from './TextRun.js';

const MAX_NESTING = 5000;
/** The place of the attributes of an element that has none. */
export const NO_ATTRIBUTES = -1;
/** Stands in that place for an element that lasts only as long as what is open inside it. */
const ABANDONED = -2;
const MAX_SUSPENDED = 16;
const LEAST_REOPENING_BUDGET = 1 << 14;
/** What it costs to open an element again, beside the length of its attributes. */
const REOPENING_COST = 4;

/** Every `open` is matched by a `close` with the same depth. `attributes` is valid only during the call. */
export interface ElementVisitor {
  open(tag: Tag, attributes: Attributes, depth: number): void;
  close(tag: Tag, depth: number): void;
  text(run: TextRun): void;
}

/** Fills `attributes` with those that begin at a place in the page, and gives their length there. */
export type AttributeReader = (at: number) => number;

interface ClosedElement {
  tag: Tag;
  attributesAt: number;
}

const NONE: readonly ClosedElement[] = [];

/** The standard's stack of open elements, with the formatting that waits to go on. It tells a visitor of each change. */
export class OpenElements {
  depth = 0;
  current?: Tag;
  /** Each has replaced the attributes that were read before it. */
  reopenings = 0;
  /** By depth: the element, the next outer one of its name, and where its attributes are written. */
  private readonly stack: Tag[] = [];
  private readonly outerNamesakes: number[] = [];
  private readonly attributePlaces: number[] = [];
  /** Formatting that was closed without its end tag, outermost first, and by depth that which waits outside a marker. */
  private suspended = NONE;
  private readonly suspendedOutside: (typeof NONE)[] = [];
  /** Keeps the work of opening elements again in proportion to the page. */
  private budget: number;

  constructor(
    private readonly visitor: ElementVisitor,
    private readonly attributes: Attributes,
    private readonly readAttributes: AttributeReader,
    pageLength: number,
  ) {
    this.budget = LEAST_REOPENING_BUDGET + pageLength;
  }

  /** With the attributes that were read last. */
  open(tag: Tag, attributesAt: number, isEmpty = false): void {
    const { depth } = this;
    if (depth >= MAX_NESTING) throw new PageRefusedError(`its elements nest more than ${MAX_NESTING} deep`);
    this.visitor.open(tag, this.attributes, depth);
    if (isEmpty) return this.visitor.close(tag, depth);
    this.stack[depth] = this.current = tag;
    this.outerNamesakes[depth] = tag.openAt;
    this.attributePlaces[depth] = attributesAt;
    tag.openAt = this.depth++;
    if (!tag.isMarker) return;
    this.suspendedOutside[depth] = this.suspended;
    this.suspended = NONE;
  }

  /** Closes the element at a depth for good, and those inside it. */
  close(depth: number): void {
    this.closeInside(depth);
    do this.pop();
    while (this.depth > 0 && this.attributePlaces[this.depth - 1] === ABANDONED);
  }

  abandon(depth: number): void {
    this.attributePlaces[depth] = ABANDONED;
  }

  closeInside(depth: number): void {
    while (this.depth > depth + 1) {
      const tag = this.pop();
      const attributesAt = this.attributePlaces[this.depth];
      if (tag.isFormatting && attributesAt !== ABANDONED && this.suspended.length < MAX_SUSPENDED)
        this.suspended = [{ tag, attributesAt }, ...this.suspended];
    }
  }

  /**
   * Ends an element while those inside it, up to the depth `last`, go on if they are `kept`. A browser moves them out of
   * it. A visitor has seen them already, so here they are closed and opened again.
   */
  closeAround(depth: number, last: number, isKept: (tag: Tag) => boolean): void {
    this.closeInside(last);
    const kept: ClosedElement[] = [];
    while (this.depth > depth + 1) {
      const tag = this.pop();
      if (isKept(tag)) kept.push({ tag, attributesAt: this.attributePlaces[this.depth] });
    }
    this.pop();
    this.reopen(kept.reverse());
  }

  resumeFormatting(): void {
    const { suspended } = this;
    if (suspended.length === 0) return;
    this.suspended = NONE;
    this.reopen(suspended);
  }

  /** Whether such an element was waiting to go on. */
  endSuspended(tag: Tag): boolean {
    const at = this.suspended.length === 0 ? -1 : this.suspended.findLastIndex((element) => element.tag === tag);
    if (at >= 0) this.suspended = this.suspended.toSpliced(at, 1);
    return at >= 0;
  }

  private reopen(elements: readonly ClosedElement[]): void {
    for (const { tag, attributesAt } of elements) {
      if (this.budget < 0) return;
      this.budget -= REOPENING_COST + this.readAttributes(attributesAt);
      this.reopenings++;
      this.open(tag, attributesAt);
    }
  }

  private pop(): Tag {
    const depth = --this.depth;
    const tag = this.stack[depth];
    tag.openAt = this.outerNamesakes[depth];
    this.current = depth > 0 ? this.stack[depth - 1] : undefined;
    if (tag.isMarker) this.suspended = this.suspendedOutside[depth];
    this.visitor.close(tag, depth);
    return tag;
  }
}
