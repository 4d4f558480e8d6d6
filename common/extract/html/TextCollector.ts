import { BOILERPLATE, LINK } from '../../document/blockColumns.js';
import { Blocks } from '../../document/Blocks.js';
import type { Attributes } from './Attributes.js';
import { BlockTracker } from './BlockTracker.js';
import { CodeBuffer } from './CodeBuffer.js';
import { type ContentSelectors, SelectorMatcher } from '../../platform/ContentSelectors.js';
import { isRouteLink } from '../../platform/urls/routes.js';
import type { ElementVisitor } from './ElementWalker.js';
import { BoilerplateFinder } from './BoilerplateFinder.js';
import { DecorationFilter } from './DecorationFilter.js';
import { LineBuffer } from './LineBuffer.js';
import { NoteCollector } from './NoteCollector.js';
import { PictureCollector } from './PictureCollector.js';
import type { Tag } from './tags.js';
import { TextRun } from './TextRun.js';

const NOWHERE = -1;

/** Collects the body text, block by block. Only marked-up navigation, decoration and what the owner drops are left out. */
export class TextCollector implements ElementVisitor {
  /** Of the lines that have ended, and so the number of the current one. */
  lineCount = 0;
  private readonly lines = new LineBuffer();
  private readonly code = new CodeBuffer();
  private readonly blocks = new BlockTracker();
  private readonly keptLines = new Set<number>();
  private readonly notes = new NoteCollector(this.lines);
  private readonly decoration = new DecorationFilter(this.lines, this.code);
  private readonly pictures = new PictureCollector(this.decoration.setAside);
  private readonly ownRun = new TextRun();
  private readonly boilerplate = new BoilerplateFinder();
  private readonly keep?: SelectorMatcher;
  private readonly drop?: SelectorMatcher;
  private readonly linkLines: number[] = [];
  private href = '';
  private linkedLength = 0;
  private navigationDepth = NOWHERE;
  private droppedDepth = NOWHERE;
  private keptDepth = NOWHERE;
  private linkDepth = NOWHERE;

  constructor(selectors?: ContentSelectors) {
    if (selectors?.keep.length) this.keep = new SelectorMatcher(selectors.keep);
    if (selectors?.drop.length) this.drop = new SelectorMatcher(selectors.drop);
  }

  /** The lines that are the `alt` text of a picture. */
  get pictureLines(): ReadonlySet<number> {
    return this.pictures.lines;
  }

  open(tag: Tag, attributes: Attributes, depth: number): void {
    if (this.droppedDepth !== NOWHERE) return;
    if (tag.isBlock) this.endBlock();
    if (this.drop?.matches(tag, attributes, depth)) {
      this.droppedDepth = depth;
      return;
    }
    if (this.keep?.matches(tag, attributes, depth) && this.keptDepth === NOWHERE) {
      this.endBlock();
      this.keptDepth = depth;
    }
    if (this.navigationDepth === NOWHERE && this.keptDepth === NOWHERE && isNavigation(tag, attributes)) {
      this.endBlock();
      this.navigationDepth = depth;
    }
    if (!this.isCollecting) return;
    this.notes.open(tag, attributes, depth);
    this.decoration.open(tag, attributes, depth);
    if (tag.isBlock) {
      this.boilerplate.open(tag, attributes, depth);
      this.blocks.open(tag, attributes, depth);
    } else if (tag.name === 'a' && attributes.has('href')) {
      this.linkDepth = depth;
      this.href = attributes.get('href') ?? '';
    } else if (tag.name === 'br' || tag.name === 'img') {
      this.lines.addSpace();
      if (tag.name === 'br' && this.blocks.inCode) this.code.addLineBreak();
    }
  }

  /** `href` is that of the link around it. */
  picture(attributes: Attributes, href?: string): void {
    if (this.isCollecting) this.pictures.add(attributes, href);
  }

  /** Gives the element's text if that was dropped as decoration. */
  close(tag: Tag, depth: number): string | undefined {
    if (this.droppedDepth !== NOWHERE) {
      if (depth === this.droppedDepth) this.droppedDepth = NOWHERE;
      return undefined;
    }
    const dropped = this.decoration.close(depth);
    this.notes.close(depth);
    if (tag.isBlock || depth === this.keptDepth) this.endBlock();
    if (tag.isBlock) {
      this.boilerplate.close(depth);
      this.blocks.close(depth);
    }
    if (depth === this.navigationDepth) this.navigationDepth = NOWHERE;
    if (depth === this.keptDepth) this.keptDepth = NOWHERE;
    if (depth === this.linkDepth) this.linkDepth = NOWHERE;
    return dropped;
  }

  text(run: TextRun): void {
    if (!this.isCollecting) return;
    const added = this.lines.add(run);
    if (this.blocks.inCode) this.code.add(run);
    if (this.linkDepth !== NOWHERE) this.linkedLength += added;
  }

  finish(): Blocks {
    this.endBlock();
    const { keptLines } = this;
    const { anchors, definitions, emphasis } = this.notes;
    const isOwnerChosen = keptLines.size > 0 || undefined;
    const aside = isOwnerChosen
      ? [...this.blocks.codes.keys()].filter((line) => !keptLines.has(line))
      : this.boilerplate.find();
    if (this.decoration.setAside.size > 0) aside.push(this.addLine([...this.decoration.setAside].join(' · ')));
    const text = this.lines.text();
    const codes = new Uint8Array(this.blocks.codes);
    for (const line of aside.concat(this.pictures.repeats(text, aside))) codes[line] |= BOILERPLATE;
    for (const line of this.linkLines) codes[line] |= LINK;
    return new Blocks({
      text,
      codes,
      levels: new Uint8Array(this.blocks.levels),
      verbatim: this.code.bytes(),
      notes: { anchors, definitions, emphasis, isOwnerChosen },
    });
  }

  private get isCollecting(): boolean {
    return this.droppedDepth === NOWHERE && (this.navigationDepth === NOWHERE || this.keptDepth !== NOWHERE);
  }

  private endBlock(): void {
    const { lines, blocks, pictures } = this;
    if (lines.isLineEmpty && pictures.waiting.length === 0) return;
    if (!lines.isLineEmpty) this.decoration.beforeLineEnds(blocks.inHeading || blocks.inTerm);
    const hasText = !lines.isLineEmpty;
    if (hasText) this.endLine();
    this.linkedLength = 0;
    if (pictures.waiting.length === 0) return;
    // A picture may stand for a heading, but makes no second one.
    const hasRoom = !blocks.inCode && !(blocks.inHeading && (hasText || pictures.waiting.length > 1));
    for (const text of pictures.waiting.splice(0)) {
      if (hasRoom) pictures.lines.add(this.addLine(text));
      else this.decoration.setAside.add(text);
    }
  }

  /** Gives its number. */
  private addLine(text: string): number {
    this.lines.add(this.ownRun.hold(text));
    this.endLine();
    return this.lineCount - 1;
  }

  private endLine(): void {
    const { lines } = this;
    if (this.keptDepth !== NOWHERE) this.keptLines.add(this.lineCount);
    if (this.linkedLength * 2 > lines.length - lines.lineStart && leavesPage(this.href, this.blocks.inHeading))
      this.linkLines.push(this.lineCount);
    this.notes.endLine(this.blocks.inHeading);
    if (this.blocks.inCode) this.code.endLine();
    this.blocks.endLine();
    this.boilerplate.addLine(lines.length - lines.lineStart, this.linkedLength);
    lines.endLine();
    this.lineCount++;
    this.linkedLength = 0;
  }
}

/** A heading that links to a fragment is its own permalink, however that is spelled. */
function leavesPage(href: string, isHeading: boolean): boolean {
  return isRouteLink(href) || !(isHeading ? href.includes('#') : href.startsWith('#'));
}

function isNavigation(tag: Tag, attributes: Attributes): boolean {
  return tag.name === 'nav' || (!attributes.isEmpty && attributes.lists('role', 'navigation'));
}
