import { Attributes } from './Attributes';
import { NO_ATTRIBUTES, OpenElements } from './OpenElements';
import { TableRules } from './TableRules';
import { innermost, Namespace, Tag, Trait } from './Tag';
import * as tags from './tags';

const LIST_ITEMS = tags.list('li');
const DEFINITION_ITEMS = tags.list('dd dt');

/** Which open elements a tag of HTML closes. */
export class NestingRules {
  private readonly tables: TableRules;
  /** Forms do not nest: until its end tag has come, no other begins. */
  private isInForm: bool = false;

  constructor(
    private readonly elements: OpenElements,
    private readonly attributes: Attributes,
  ) {
    this.tables = new TableRules(elements);
  }

  /** Closes what a start tag implies the end of. False if the element is out of place, and so holds nothing. */
  makeRoomFor(tag: Tag): bool {
    const elements = this.elements;
    if (tag.has(Trait.tablePart) && !this.tables.makeRoomFor(tag)) return false;
    if (tag === tags.BODY) return tag.openAt < 0 && innermost(tags.SCOPE) < 0;
    if (tag === tags.HTML || tag === tags.HEAD)
      return tag.openAt < 0 && (elements.depth === 0 || (elements.depth === 1 && elements.current === tags.HTML));
    if (tag === tags.INPUT || tag === tags.SELECT)
      return !this.closeWithin(tags.SELECT.openAt, tags.SCOPE) || tag === tags.INPUT;
    if (tag === tags.FORM && !this.beginForm()) return false;
    this.closeSibling(tag);
    if (tag.has(Trait.closesParagraph)) this.closeWithin(tags.P.openAt, tags.BUTTON_SCOPE);
    if (tag.has(Trait.heading) && elements.current.has(Trait.heading)) elements.closeCurrent();
    return true;
  }

  endTag(tag: Tag): void {
    const elements = this.elements;
    if (tag === tags.BODY || tag === tags.HTML) return;
    if (tag.has(Trait.formatting)) this.endFormatting(tag);
    else if (tag === tags.FORM) this.endForm();
    else if (tag === elements.current) elements.close(tag.openAt);
    else if (tag.has(Trait.tablePart)) this.tables.endTag(tag);
    else if (tag === tags.TEMPLATE) this.closeWithin(innermost(tags.TEMPLATES), tags.NO_SCOPE);
    else if (tag.has(Trait.heading)) this.closeWithin(innermost(tags.HEADINGS), tags.SCOPE);
    else if (!this.closeWithin(tag.openAt, scopeOf(tag)) && (tag === tags.P || tag === tags.BR)) {
      if (tag === tags.BR) elements.resumeFormatting();
      this.attributes.clear();
      elements.open(tag, NO_ATTRIBUTES, true);
    }
  }

  /** For the elements that do not lie inside the like of them. */
  private closeSibling(tag: Tag): void {
    const elements = this.elements;
    if (tag === tags.LI) this.closeItem(LIST_ITEMS);
    else if (tag === tags.DD || tag === tags.DT) this.closeItem(DEFINITION_ITEMS);
    else if (tag === tags.BUTTON) this.closeWithin(tag.openAt, tags.SCOPE);
    else if (tag === tags.A || tag === tags.NOBR) {
      this.endFormatting(tag);
      // Links do not nest, even where a table keeps the outer one from closing yet.
      if (tag === tags.A && tag.openAt >= 0 && tag.openAt > innermost(tags.MARKERS)) elements.abandon(tag.openAt);
    } else if (tag === tags.OPTION || tag === tags.OPTGROUP) {
      if (elements.current.is(tags.OPTION)) elements.closeCurrent();
    } else if (tag === tags.RB || tag === tags.RP || tag === tags.RT || tag === tags.RTC) {
      if (tags.RUBY.openAt > innermost(tags.SCOPE)) this.closeImplied();
    }
  }

  /** Closes the element at a depth, if there is one and none of `scope` lies inside it. */
  private closeWithin(depth: i32, scope: Tag[]): bool {
    if (depth < 0 || (depth < this.elements.depth - 1 && depth < innermost(scope))) return false;
    this.elements.close(depth);
    return true;
  }

  private closeItem(items: Tag[]): void {
    const parent = this.elements.current;
    if (parent !== tags.UL && parent !== tags.OL && parent !== tags.DL)
      this.closeWithin(innermost(items), tags.ITEM_SCOPE);
  }

  private closeImplied(): void {
    while (this.elements.current.has(Trait.endsByItself)) this.elements.closeCurrent();
  }

  /** The standard's adoption agency: blocks that were opened inside the element go on without it. */
  private endFormatting(tag: Tag): void {
    const elements = this.elements;
    const depth = tag.openAt;
    if (elements.endSuspended(tag) || depth < 0) return;
    if (tag === elements.current) elements.close(depth);
    else if (depth >= innermost(tags.SCOPE)) elements.closeAround(depth, max(depth, innermost(tags.SPECIAL)), false);
  }

  private beginForm(): bool {
    if (innermost(tags.TEMPLATES) < 0) {
      if (this.isInForm) return false;
      this.isInForm = true;
    }
    return !this.tables.isBetweenCells;
  }

  private endForm(): void {
    const elements = this.elements;
    const form = tags.FORM;
    if (innermost(tags.TEMPLATES) >= 0) {
      this.closeWithin(form.openAt, tags.SCOPE);
      return;
    }
    const wasInForm = this.isInForm;
    this.isInForm = false;
    if (!wasInForm || form.openAt <= innermost(tags.SCOPE)) return;
    this.closeImplied();
    // Foreign elements are not opened again, so the form lasts as long as they do.
    if (elements.current.namespace === Namespace.html) elements.closeAround(form.openAt, elements.depth - 1, true);
  }
}

/** The elements that an end tag does not reach out of. */
function scopeOf(tag: Tag): Tag[] {
  if (tag === tags.P) return tags.BUTTON_SCOPE;
  if (tag === tags.LI) return tags.LIST_SCOPE;
  return (tag.has(Trait.special) && tag !== tags.NOSCRIPT) || tag === tags.DIALOG ? tags.SCOPE : tags.SPECIAL;
}
