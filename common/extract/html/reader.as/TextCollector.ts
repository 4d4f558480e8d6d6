import { Question } from '../vocabulary';
import { Name } from './attributeNames';
import { Attributes } from './Attributes';
import { BlockTracker, BOILERPLATE, LINK } from './BlockTracker';
import { BoilerplateFinder } from './BoilerplateFinder';
import { CodeBuffer } from './CodeBuffer';
import { DecorationFilter } from './DecorationFilter';
import { addPicture, drops, keeps, placePictures } from './host';
import { IntList } from './IntList';
import { LineBuffer } from './LineBuffer';
import { isRoute, isWithinPage } from './LinkCollector';
import { NoteCollector } from './NoteCollector';
import { Tag, Trait } from './Tag';
import { A, BR, IMG, NAV } from './tags';
import { find, HASH, LINE_FEED, Span } from './units';

const NOWHERE = -1;

/** Collects the body text, block by block. Only marked-up navigation, decoration and what the owner drops are left out. */
export class TextCollector {
  /** Of the lines that have ended, and so the number of the current one. */
  lineCount: i32 = 0;
  readonly lines: LineBuffer;
  readonly code: CodeBuffer;
  readonly blocks: BlockTracker = new BlockTracker();
  readonly notes: NoteCollector;
  readonly decoration: DecorationFilter;
  private readonly boilerplate: BoilerplateFinder = new BoilerplateFinder();
  /** Those outside what the owner keeps. */
  private readonly unkeptLines: IntList = new IntList();
  private waitingPictures: i32 = 0;
  private href: Span = new Span(0, 0);
  /** Where its fragment begins. It is looked for once, since a long link may hold many headings. */
  private fragmentAt: i32 = NOWHERE;
  private linkedLength: i32 = 0;
  private navigationDepth: i32 = NOWHERE;
  private droppedDepth: i32 = NOWHERE;
  private keptDepth: i32 = NOWHERE;
  private linkDepth: i32 = NOWHERE;

  constructor(private readonly hasSelectors: bool) {
    const lines = new LineBuffer();
    const code = new CodeBuffer();
    this.lines = lines;
    this.code = code;
    this.notes = new NoteCollector(lines);
    this.decoration = new DecorationFilter(lines, code);
  }

  open(tag: Tag, attributes: Attributes, depth: i32): void {
    if (this.droppedDepth !== NOWHERE) return;
    const isBlock = tag.has(Trait.block);
    if (isBlock) this.endBlock();
    if (this.hasSelectors) this.applySelectors(tag, depth);
    if (this.isCollecting && this.keptDepth === NOWHERE && isNavigation(tag, attributes)) {
      this.endBlock();
      this.navigationDepth = depth;
    }
    if (!this.isCollecting) return;
    this.notes.open(tag, attributes, depth);
    this.decoration.open(tag, attributes, depth);
    if (isBlock) {
      this.boilerplate.open(tag, attributes, depth);
      this.blocks.open(tag, attributes, depth);
    } else if (tag.is(A) && attributes.has(Name.href)) {
      this.linkDepth = depth;
      this.href = attributes.get(Name.href) as Span;
      this.fragmentAt = NOWHERE;
    } else if (tag.is(BR) || tag.is(IMG)) {
      this.lines.addSpace();
      if (tag.is(BR) && this.blocks.inCode) this.code.addUnit(LINE_FEED);
    }
  }

  picture(isInLink: bool): void {
    if (this.isCollecting && addPicture(isInLink)) this.waitingPictures++;
  }

  /** Gives whether the element's text was dropped as decoration. */
  close(tag: Tag, depth: i32): bool {
    if (this.droppedDepth !== NOWHERE) {
      if (depth === this.droppedDepth) this.droppedDepth = NOWHERE;
      return false;
    }
    const isDropped = this.decoration.close(depth);
    this.notes.close(depth);
    if (tag.has(Trait.block) || depth === this.keptDepth) this.endBlock();
    if (tag.has(Trait.block)) {
      this.boilerplate.close(depth);
      this.blocks.close(depth);
    }
    if (depth === this.navigationDepth) this.navigationDepth = NOWHERE;
    if (depth === this.keptDepth) this.keptDepth = NOWHERE;
    if (depth === this.linkDepth) this.linkDepth = NOWHERE;
    return isDropped;
  }

  text(start: i32, end: i32): void {
    if (!this.isCollecting) return;
    const added = this.lines.addWords(start, end);
    if (this.blocks.inCode) this.code.addCode(start, end);
    if (this.linkDepth !== NOWHERE) this.linkedLength += added;
  }

  /** Gives its number. */
  addLine(start: i32, end: i32): i32 {
    this.lines.addWords(start, end);
    this.endLine();
    return this.lineCount - 1;
  }

  /** Marks the boilerplate. Gives whether the owner's selectors told what it is. */
  finish(): bool {
    this.endBlock();
    this.code.takeBack(0);
    const isOwnerChosen = this.unkeptLines.length < this.lineCount;
    const aside = isOwnerChosen ? this.unkeptLines : this.boilerplate.find();
    for (let at = 0; at < aside.length; at++) this.blocks.mark(aside.get(at), BOILERPLATE);
    return isOwnerChosen;
  }

  private get isCollecting(): bool {
    return this.droppedDepth === NOWHERE && (this.navigationDepth === NOWHERE || this.keptDepth !== NOWHERE);
  }

  private applySelectors(tag: Tag, depth: i32): void {
    if (drops(tag, depth)) this.droppedDepth = depth;
    else if (keeps(tag, depth) && this.keptDepth === NOWHERE) {
      this.endBlock();
      this.keptDepth = depth;
    }
  }

  private endBlock(): void {
    if (!this.lines.isLineEmpty || this.waitingPictures > 0) this.endFilledBlock();
  }

  private endFilledBlock(): void {
    const blocks = this.blocks;
    if (!this.lines.isLineEmpty) this.decoration.beforeLineEnds(blocks.inHeading || blocks.inTerm);
    const hasText = !this.lines.isLineEmpty;
    if (hasText) this.endLine();
    this.linkedLength = 0;
    if (this.waitingPictures === 0) return;
    // A picture may stand for a heading, but makes no second one.
    placePictures(!blocks.inCode && !(blocks.inHeading && (hasText || this.waitingPictures > 1)));
    this.waitingPictures = 0;
  }

  private endLine(): void {
    const blocks = this.blocks;
    const length = this.lines.length - this.lines.lineStart;
    if (this.keptDepth === NOWHERE) this.unkeptLines.push(this.lineCount);
    this.notes.endLine(blocks.inHeading);
    if (blocks.inCode) this.code.endLine();
    blocks.endLine();
    if (this.linkedLength * 2 > length && this.leavesPage()) blocks.mark(this.lineCount, LINK);
    this.boilerplate.addLine(length, this.linkedLength);
    this.lines.endLine();
    this.lineCount++;
    this.linkedLength = 0;
  }

  /** A heading that links to a fragment is its own permalink, however that is spelled. */
  private leavesPage(): bool {
    const href = this.href;
    if (!this.blocks.inHeading) return !isWithinPage(href);
    if (this.fragmentAt === NOWHERE) this.fragmentAt = find(HASH, href.start, href.end);
    return isRoute(href) || this.fragmentAt === href.end;
  }
}

function isNavigation(tag: Tag, attributes: Attributes): bool {
  return tag.is(NAV) || attributes.says(Name.role, Question.isNavigation);
}
