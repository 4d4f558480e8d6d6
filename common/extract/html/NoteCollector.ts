import type { LineNote } from '../../document/blockColumns.js';
import type { Attributes } from './Attributes.js';
import type { LineBuffer } from './LineBuffer.js';
import type { Tag } from './tags.js';

const NOWHERE = -1;
/** Anything longer is a stressed sentence, not a name. */
const MAX_NOTE_LENGTH = 100;
const MAX_ANCHOR_LENGTH = 200;

/** Notes, for each line of text, the terms that it defines or stresses and the fragment that leads to it. */
export class NoteCollector {
  readonly anchors: LineNote[] = [];
  readonly definitions: LineNote[] = [];
  readonly emphasis: LineNote[] = [];
  private line = 0;
  /** The best id since the last line ended. */
  private anchor?: string;
  private anchorIsBlock = false;
  private inTerm = false;
  private spanDepth = NOWHERE;
  private spanDefines = false;
  private spanStart = 0;

  constructor(private readonly lines: LineBuffer) {}

  open(tag: Tag, attributes: Attributes, depth: number): void {
    if (tag.name === 'dt' || tag.name === 'dd') this.inTerm = tag.name === 'dt';
    if (!attributes.isEmpty && (tag.isBlock || tag.name === 'a' || this.lines.isLineEmpty))
      this.noteId(tag, attributes);
    if (tag.isBlock || this.spanDepth !== NOWHERE) return;
    if (tag.name === 'dfn' || tag.isStressing || (tag.name === 'code' && this.lines.isLineEmpty)) {
      this.spanDepth = depth;
      this.spanDefines = tag.name === 'dfn';
      this.spanStart = this.lines.length;
    }
  }

  close(depth: number): void {
    if (depth === this.spanDepth) {
      this.spanDepth = NOWHERE;
      const text = this.lines.length - this.spanStart <= MAX_NOTE_LENGTH ? this.lines.textFrom(this.spanStart) : '';
      // What a term of a description list stresses is its parameters.
      if (text !== '' && (this.spanDefines || !this.inTerm)) {
        (this.spanDefines ? this.definitions : this.emphasis).push([this.line, text]);
      }
    }
  }

  endLine(isHeading: boolean): void {
    if (this.anchor !== undefined && (isHeading || this.inTerm)) this.anchors.push([this.line, this.anchor]);
    if (this.inTerm) {
      const name = this.lines.textFrom(this.lines.lineStart).split('(', 1)[0].trim();
      const notes = this.anchor === undefined ? this.emphasis : this.definitions;
      if (name !== '' && name.length <= MAX_NOTE_LENGTH) notes.push([this.line, name]);
    }
    this.line++;
    this.anchor = undefined;
    this.anchorIsBlock = false;
    this.inTerm = false;
    this.spanDepth = NOWHERE;
  }

  /** The innermost block's id wins, since generators put ids of their own on empty elements near it. */
  private noteId(tag: Tag, attributes: Attributes): void {
    const id = attributes.get('id') ?? (tag.name === 'a' ? attributes.get('name') : undefined);
    if (!id || id.length > MAX_ANCHOR_LENGTH) return;
    if (!tag.isBlock && this.anchorIsBlock) return;
    this.anchor = id;
    this.anchorIsBlock = tag.isBlock;
  }
}
