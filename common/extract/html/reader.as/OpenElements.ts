import { Attributes } from './Attributes';
import { ElementVisitor } from './ElementVisitor';
import { refuseNesting } from './host';
import { IntList } from './IntList';
import { Tag, Trait } from './Tag';
import { NO_TAG } from './tags';

export const MAX_NESTING = 5000;
/** The place of the attributes of an element that has none. */
export const NO_ATTRIBUTES = -1;
/** Stands in that place for an element that lasts only as long as what is open inside it. */
const ABANDONED = -2;
const MAX_SUSPENDED = 16;
const LEAST_REOPENING_BUDGET = 1 << 14;
/** What it costs to open an element again, beside the length of its attributes. */
const REOPENING_COST = 4;

/** By depth: the element, the next outer one of its name, where its attributes are written, and a marker's outer floor. */
const stack = new StaticArray<Tag>(MAX_NESTING);
const outerNamesakes = new StaticArray<i32>(MAX_NESTING);
const attributePlaces = new StaticArray<i32>(MAX_NESTING);
const outerFloors = new StaticArray<i32>(MAX_NESTING);

/** Elements that wait to be opened again, the outermost last. */
class ClosedElements {
  readonly tags: Tag[] = [];
  readonly places: IntList = new IntList();

  get length(): i32 {
    return this.places.length;
  }

  add(tag: Tag, attributesAt: i32): void {
    this.tags[this.length] = tag;
    this.places.push(attributesAt);
  }

  remove(index: i32): void {
    for (let at = index + 1; at < this.length; at++) {
      this.tags[at - 1] = this.tags[at];
      this.places.set(at - 1, this.places.get(at));
    }
    this.places.length--;
  }

  cutAt(length: i32): void {
    this.places.length = length;
  }
}

/** The standard's stack of open elements, with the formatting that waits to go on. It tells a visitor of each change. */
export class OpenElements {
  depth: i32 = 0;
  current: Tag = NO_TAG;
  /** Each has replaced the attributes that were read before it. */
  reopenings: i32 = 0;
  /** Formatting that was closed without its end tag. That below `floor` waits outside a marker. */
  private readonly suspended: ClosedElements = new ClosedElements();
  private floor: i32 = 0;
  private readonly moved: ClosedElements = new ClosedElements();
  /** Keeps the work of opening elements again in proportion to the page. */
  private budget: i32 = LEAST_REOPENING_BUDGET;

  constructor(
    private readonly visitor: ElementVisitor,
    private readonly attributes: Attributes,
    pageLength: i32,
  ) {
    this.budget += pageLength;
  }

  /** With the attributes that were read last. */
  open(tag: Tag, attributesAt: i32, isEmpty: bool): void {
    const depth = this.depth;
    if (depth >= MAX_NESTING) refuseNesting(MAX_NESTING);
    this.visitor.open(tag, depth);
    if (isEmpty) return this.visitor.close(tag, depth);
    stack[depth] = this.current = tag;
    outerNamesakes[depth] = tag.openAt;
    attributePlaces[depth] = attributesAt;
    tag.openAt = this.depth++;
    if (!tag.has(Trait.marker)) return;
    outerFloors[depth] = this.floor;
    this.floor = this.suspended.length;
  }

  /** Closes the element at a depth for good, and those inside it. */
  close(depth: i32): void {
    if (this.depth > depth + 1) this.closeInside(depth);
    do this.pop();
    while (this.depth > 0 && attributePlaces[this.depth - 1] === ABANDONED);
  }

  closeCurrent(): void {
    this.close(this.depth - 1);
  }

  abandon(depth: i32): void {
    attributePlaces[depth] = ABANDONED;
  }

  closeInside(depth: i32): void {
    while (this.depth > depth + 1) {
      const tag = this.pop();
      const attributesAt = attributePlaces[this.depth];
      if (tag.has(Trait.formatting) && attributesAt !== ABANDONED && this.suspended.length - this.floor < MAX_SUSPENDED)
        this.suspended.add(tag, attributesAt);
    }
  }

  /**
   * Ends an element while those inside it, up to the depth `last`, go on: all, or the special and formatting ones. A
   * browser moves them out of it. A visitor has seen them already, so here they are closed and opened again.
   */
  closeAround(depth: i32, last: i32, keepsAll: bool): void {
    this.closeInside(last);
    while (this.depth > depth + 1) {
      const tag = this.pop();
      if (keepsAll || tag.has(Trait.special | Trait.formatting)) this.moved.add(tag, attributePlaces[this.depth]);
    }
    this.pop();
    this.reopen(this.moved, 0);
  }

  resumeFormatting(): void {
    if (this.suspended.length > this.floor) this.reopen(this.suspended, this.floor);
  }

  /** Whether such an element was waiting to go on. */
  endSuspended(tag: Tag): bool {
    for (let at = this.floor; at < this.suspended.length; at++) {
      if (this.suspended.tags[at] !== tag) continue;
      this.suspended.remove(at);
      return true;
    }
    return false;
  }

  private reopen(elements: ClosedElements, first: i32): void {
    for (let at = elements.length - 1; at >= first && this.budget >= 0; at--) {
      const attributesAt = elements.places.get(at);
      this.budget -= REOPENING_COST;
      if (attributesAt < 0) this.attributes.clear();
      else this.budget -= this.attributes.read(attributesAt) - attributesAt;
      this.reopenings++;
      this.open(elements.tags[at], attributesAt, false);
    }
    elements.cutAt(first);
  }

  private pop(): Tag {
    const depth = --this.depth;
    const tag = stack[depth];
    tag.openAt = outerNamesakes[depth];
    this.current = depth > 0 ? stack[depth - 1] : NO_TAG;
    if (tag.has(Trait.marker)) {
      this.suspended.cutAt(this.floor);
      this.floor = outerFloors[depth];
    }
    this.visitor.close(tag, depth);
    return tag;
  }
}
