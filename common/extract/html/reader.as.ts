/*
 * Reads a page's elements, text and links. In JavaScript most of a short crawl would pass before this much code was
 * compiled, and each thread would compile it again. The parts are in the folder of the same name. Whatever needs a
 * regular expression, a table of entities or the owner's selectors is asked of the host, which is HtmlReader.
 */
import { Attributes } from './reader.as/Attributes';
import { ElementVisitor } from './reader.as/ElementVisitor';
import { ElementWalker } from './reader.as/ElementWalker';
import { IntList } from './reader.as/IntList';
import { PageVisitor } from './reader.as/PageVisitor';
import { Tag, Trait } from './reader.as/Tag';
import { allocateUnits, GREATER, setUnit, Span, spanOf } from './reader.as/units';
import { widen } from './reader.as/utf8';
import { Output } from './vocabulary';

const html = new Span(0, 0);
let attributes = new Attributes(0);
let page: PageVisitor | null = null;
/** What the parts have allocated on loading lasts. All else lasts for one page. */
const lastingBytes = heap.alloc(0) - __heap_base;

/** Forgets the last page. Gives where the host is to write the code units of the next. */
export function begin(length: i32): i32 {
  heap.reset();
  heap.alloc(lastingBytes);
  html.start = allocateUnits(length);
  html.end = html.start + length;
  return html.start;
}

/** Takes the page from valid UTF-8 with as many bytes as `begin` was told. Gives where it now ends. */
export function decodeFrom(bytes: i32): i32 {
  html.end = widen(usize(bytes) << 1, html.end - html.start, html.start);
  return html.end;
}

/** Room for the host to write in. */
export function allocate(units: i32): i32 {
  return allocateUnits(units);
}

/** Tells the host of every element and text. */
export function walk(mayBeXhtml: bool): void {
  attributes = new Attributes(html.end);
  walkWith(new ElementVisitor(attributes), mayBeXhtml);
}

/** Collects the outputs. Gives whether the owner's selectors chose the content. */
export function read(mayBeXhtml: bool, hasSelectors: bool, hasFields: bool): bool {
  attributes = new Attributes(html.end);
  const visitor = new PageVisitor(attributes, hasSelectors, hasFields);
  page = visitor;
  walkWith(visitor, mayBeXhtml);
  return visitor.body.finish();
}

/** Adds a line of the host's to the text, and gives its number. */
export function addLine(start: i32, end: i32): i32 {
  return (page as PageVisitor).body.addLine(start, end);
}

export function output(which: Output): usize {
  return (page as PageVisitor).output(which);
}

export function attributeOffsets(): IntList {
  return attributes.listAll();
}

export function nameOf(tag: Tag): Span {
  return spanOf(tag.name);
}

export function isBlock(tag: Tag): bool {
  return tag.has(Trait.block);
}

function walkWith(visitor: ElementVisitor, mayBeXhtml: bool): void {
  // So that no loop over a name needs to look for the end of the page.
  setUnit(html.end, GREATER);
  new ElementWalker(html, attributes, visitor, mayBeXhtml).walk();
}
