import { Name } from './attributeNames';
import { Attributes } from './Attributes';
import { LineBuffer } from './LineBuffer';
import { NoteList } from './NoteList';
import { Tag, Trait } from './Tag';
import { A, CODE, DD, DFN, DT } from './tags';
import { find, OPENING_PARENTHESIS, SPACE, Span, unitAt } from './units';

const NOWHERE = -1;
/** Anything longer is a stressed sentence, not a name. */
const MAX_NOTE_LENGTH = 100;
const MAX_ANCHOR_LENGTH = 200;

/** Notes, for each line of text, the terms that it defines or stresses and the fragment that leads to it. */
export class NoteCollector {
  readonly anchors: NoteList = new NoteList();
  readonly definitions: NoteList = new NoteList();
  readonly emphasis: NoteList = new NoteList();
  private line: i32 = 0;
  /** The best id since the last line ended. */
  private anchor: Span | null = null;
  private anchorIsBlock: bool = false;
  private inTerm: bool = false;
  private spanDepth: i32 = NOWHERE;
  private spanDefines: bool = false;
  private spanStart: i32 = 0;

  constructor(private readonly lines: LineBuffer) {}

  open(tag: Tag, attributes: Attributes, depth: i32): void {
    const isBlock = tag.has(Trait.block);
    if (tag.is(DT) || tag.is(DD)) this.inTerm = tag.is(DT);
    if (!attributes.isEmpty && (isBlock || tag.is(A) || this.lines.isLineEmpty)) this.noteId(tag, attributes);
    if (isBlock || this.spanDepth !== NOWHERE) return;
    if (tag.is(DFN) || tag.has(Trait.stressing) || (tag.is(CODE) && this.lines.isLineEmpty)) {
      this.spanDepth = depth;
      this.spanDefines = tag.is(DFN);
      this.spanStart = this.lines.length;
    }
  }

  close(depth: i32): void {
    if (depth !== this.spanDepth) return;
    this.spanDepth = NOWHERE;
    const lines = this.lines;
    const start = lines.wordsAfter(this.spanStart);
    if (start === lines.end || lines.length - this.spanStart > MAX_NOTE_LENGTH) return;
    if (this.spanDefines) this.definitions.add(this.line, start, lines.end);
    // What a term of a description list stresses is its parameters.
    else if (!this.inTerm) this.emphasis.add(this.line, start, lines.end);
  }

  endLine(isHeading: bool): void {
    const anchor = this.anchor;
    if (anchor && (isHeading || this.inTerm)) this.anchors.add(this.line, anchor.start, anchor.end);
    if (this.inTerm) this.noteTerm(anchor ? this.definitions : this.emphasis);
    this.line++;
    this.anchor = null;
    this.anchorIsBlock = false;
    this.inTerm = false;
    this.spanDepth = NOWHERE;
  }

  private noteTerm(notes: NoteList): void {
    const start = this.lines.wordsAfter(this.lines.lineStart);
    let end = find(OPENING_PARENTHESIS, start, this.lines.end);
    while (end > start && unitAt(end - 1) === SPACE) end--;
    if (end > start && end - start <= MAX_NOTE_LENGTH) notes.add(this.line, start, end);
  }

  /** The innermost block's id wins, since generators put ids of their own on empty elements near it. */
  private noteId(tag: Tag, attributes: Attributes): void {
    const isBlock = tag.has(Trait.block);
    if (!isBlock && this.anchorIsBlock) return;
    const id = attributes.get(tag.is(A) && !attributes.has(Name.id) ? Name.name : Name.id);
    if (!id || id.length === 0 || id.length > MAX_ANCHOR_LENGTH) return;
    this.anchor = id;
    this.anchorIsBlock = isBlock;
  }
}
