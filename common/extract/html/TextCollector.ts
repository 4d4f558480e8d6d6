import type { PageContent } from '../../document/Page.js';
import type { Attributes } from './Attributes.js';
import { type ContentSelectors, SelectorMatcher } from './ContentSelectors.js';
import type { ElementVisitor } from './ElementWalker.js';
import { BoilerplateFinder } from './BoilerplateFinder.js';
import { LineBuffer } from './LineBuffer.js';
import { LineNotes } from './LineNotes.js';
import type { Tag } from './tags.js';
import type { TextRun } from './TextRun.js';

const NOWHERE = -1;

export type BodyContent = Omit<PageContent, 'title' | 'description' | 'language'>;

/** Collects the body text, block by block. Only marked-up navigation and what the owner drops are left out. */
export class TextCollector implements ElementVisitor {
  private readonly lines = new LineBuffer();
  private readonly headings: number[] = [];
  private readonly headingLevels: number[] = [];
  private readonly keptLines = new Set<number>();
  private readonly notes = new LineNotes(this.lines);
  private readonly boilerplate = new BoilerplateFinder();
  private readonly keep?: SelectorMatcher;
  private readonly drop?: SelectorMatcher;
  private lineCount = 0;
  private linkedLength = 0;
  private navigationDepth = NOWHERE;
  private droppedDepth = NOWHERE;
  private keptDepth = NOWHERE;
  private headingDepth = NOWHERE;
  private headingLevel = 0;
  private linkDepth = NOWHERE;

  constructor(selectors?: ContentSelectors) {
    if (selectors?.keep.length) this.keep = new SelectorMatcher(selectors.keep);
    if (selectors?.drop.length) this.drop = new SelectorMatcher(selectors.drop);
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
    if (tag.isBlock) this.boilerplate.open(tag, attributes, depth);
    if (tag.isHeading && this.headingDepth === NOWHERE) {
      this.headingDepth = depth;
      this.headingLevel = Number(tag.name[1]);
    } else if (tag.name === 'a' && attributes.has('href')) this.linkDepth = depth;
    else if (tag.name === 'br' || tag.name === 'img') this.lines.addSpace();
  }

  close(tag: Tag, depth: number): void {
    if (this.droppedDepth !== NOWHERE) {
      if (depth === this.droppedDepth) this.droppedDepth = NOWHERE;
      return;
    }
    this.notes.close(depth);
    if (tag.isBlock || depth === this.keptDepth) this.endBlock();
    if (tag.isBlock) this.boilerplate.close(depth);
    if (depth === this.navigationDepth) this.navigationDepth = NOWHERE;
    if (depth === this.keptDepth) this.keptDepth = NOWHERE;
    if (depth === this.headingDepth) this.headingDepth = NOWHERE;
    if (depth === this.linkDepth) this.linkDepth = NOWHERE;
  }

  text(run: TextRun): void {
    if (!this.isCollecting) return;
    const added = this.lines.add(run);
    if (this.linkDepth !== NOWHERE) this.linkedLength += added;
  }

  finish(): BodyContent {
    this.endBlock();
    const { lines, headings, keptLines } = this;
    const { anchors, definitions, emphasis } = this.notes;
    const body = { text: lines.text(), headings, anchors, definitions, emphasis };
    if (keptLines.size === 0) return { ...body, boilerplate: this.boilerplate.find() };
    return {
      ...body,
      boilerplate: [...Array(this.lineCount).keys()].filter((line) => !keptLines.has(line)),
      isOwnerChosen: true,
    };
  }

  /** The first of the highest headings in the content. An `h1` among the boilerplate beats only lower ones. */
  mainHeading({ text, headings, boilerplate }: BodyContent): string {
    const isBoilerplate = new Set(boilerplate);
    let best = { line: NOWHERE, rank: Infinity };
    headings.forEach((line, at) => {
      const level = this.headingLevels[at];
      const rank = !isBoilerplate.has(line) ? level : level === 1 ? 1.5 : Infinity;
      if (rank < best.rank) best = { line, rank };
    });
    return text.split('\n', best.line + 1).at(-1) ?? '';
  }

  private get isCollecting(): boolean {
    return this.droppedDepth === NOWHERE && (this.navigationDepth === NOWHERE || this.keptDepth !== NOWHERE);
  }

  private endBlock(): void {
    const { lines } = this;
    if (lines.isLineEmpty) return;
    const isHeading = this.headingDepth !== NOWHERE;
    if (isHeading) {
      this.headings.push(this.lineCount);
      this.headingLevels.push(this.headingLevel);
    }
    if (this.keptDepth !== NOWHERE) this.keptLines.add(this.lineCount);
    this.notes.endLine(isHeading);
    this.boilerplate.addLine(lines.length - lines.lineStart, this.linkedLength);
    lines.endLine();
    this.lineCount++;
    this.linkedLength = 0;
  }
}

function isNavigation(tag: Tag, attributes: Attributes): boolean {
  return tag.name === 'nav' || (!attributes.isEmpty && attributes.lists('role', 'navigation'));
}
