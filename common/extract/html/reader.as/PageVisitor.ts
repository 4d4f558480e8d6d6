import { Output, Question } from '../vocabulary';
import { Name } from './attributeNames';
import { Attributes } from './Attributes';
import { ElementVisitor } from './ElementVisitor';
import { describe } from './host';
import { LinkCollector } from './LinkCollector';
import { NoteList } from './NoteList';
import { Tag, Trait } from './Tag';
import { IMG, MATH, NOSCRIPT, SCRIPT, SVG, TITLE } from './tags';
import { TextCollector } from './TextCollector';

const NOWHERE = -1;

/** Hands each collector the part of the page that a browser shows, and keeps the title and the JSON-LD. */
export class PageVisitor extends ElementVisitor {
  readonly body: TextCollector;
  private readonly links: LinkCollector = new LinkCollector();
  private readonly titles: NoteList = new NoteList();
  private readonly linkedData: NoteList = new NoteList();
  private unshownDepth: i32 = NOWHERE;
  /** Takes the text of the unshown element, if that is wanted. */
  private unshownTexts: NoteList | null = null;
  private noscripts: i32 = 0;
  private drawings: i32 = 0;

  /** For the owner's fields, the host too visits all that is shown. */
  constructor(
    attributes: Attributes,
    hasSelectors: bool,
    private readonly hasFields: bool,
  ) {
    super(attributes);
    this.body = new TextCollector(hasSelectors);
  }

  open(tag: Tag, depth: i32): void {
    if (this.unshownDepth !== NOWHERE) return;
    const attributes = this.attributes;
    const hasMicrodata = attributes.has(Name.itemprop) || attributes.has(Name.datetime);
    if ((tag.has(Trait.describesPage) || hasMicrodata) && describe(tag, this.body.lineCount, this.noscripts > 0))
      this.links.add(attributes.get(Name.href), false);
    if (!tag.has(Trait.plainInline)) this.links.open(tag, attributes);
    if (tag.has(Trait.unshown)) {
      this.unshownDepth = depth;
      this.unshownTexts = this.listFor(tag);
      return;
    }
    if (this.hasFields) super.open(tag, depth);
    this.count(tag, 1);
    this.body.open(tag, attributes, depth);
    if (tag.is(IMG)) this.body.picture(this.links.leadsToPage);
  }

  close(tag: Tag, depth: i32): void {
    if (this.unshownDepth !== NOWHERE) {
      if (depth === this.unshownDepth) this.unshownDepth = NOWHERE;
      return;
    }
    if (this.hasFields) super.close(tag, depth);
    this.count(tag, -1);
    if (!tag.has(Trait.plainInline)) this.links.close(tag);
    if (this.body.close(tag, depth)) this.links.retract(this.body.decoration.dropped);
  }

  text(start: i32, end: i32): void {
    if (this.unshownDepth !== NOWHERE) {
      const texts = this.unshownTexts;
      if (texts) texts.add(0, start, end);
      return;
    }
    if (this.hasFields) super.text(start, end);
    this.links.text(start, end);
    this.body.text(start, end);
  }

  output(which: Output): usize {
    const body = this.body;
    switch (which) {
      case Output.text:
        return changetype<usize>(body.lines);
      case Output.verbatim:
        return changetype<usize>(body.code);
      case Output.codes:
        return changetype<usize>(body.blocks.codes);
      case Output.levels:
        return changetype<usize>(body.blocks.levels);
      case Output.anchors:
        return changetype<usize>(body.notes.anchors);
      case Output.definitions:
        return changetype<usize>(body.notes.definitions);
      case Output.emphasis:
        return changetype<usize>(body.notes.emphasis);
      case Output.titles:
        return changetype<usize>(this.titles);
      case Output.linkedData:
        return changetype<usize>(this.linkedData);
      case Output.hrefs:
        return changetype<usize>(this.links.hrefs);
      default:
        return changetype<usize>(this.links.texts());
    }
  }

  private listFor(unshown: Tag): NoteList | null {
    if (unshown.is(TITLE)) return this.titles.count === 0 && this.drawings === 0 ? this.titles : null;
    return unshown.is(SCRIPT) && this.attributes.says(Name.type, Question.isLinkedData) ? this.linkedData : null;
  }

  private count(tag: Tag, step: i32): void {
    if (tag.is(NOSCRIPT)) this.noscripts += step;
    else if (tag.is(SVG) || tag.is(MATH)) this.drawings += step;
  }
}
