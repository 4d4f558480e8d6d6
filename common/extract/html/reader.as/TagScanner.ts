import { Attributes } from './Attributes';
import { Tag } from './Tag';
import { NO_TAG, PLAINTEXT, SCRIPT } from './tags';
import { TagTable } from './TagTable';
import {
  AMPERSAND,
  BANG,
  CLOSING_BRACKET,
  DASH,
  endsName,
  find,
  findEither,
  GREATER,
  isLetter,
  LESS,
  QUESTION,
  SLASH,
  Span,
  spells,
  startsWith,
  unitAt,
} from './units';

const CDATA_START = '![CDATA[';
const CDATA_END = ']]>';

export enum Markup {
  /** A comment, a doctype, or a tag that the page breaks off in. */
  nothing,
  startTag,
  endTag,
  cdata,
}

enum ScriptState {
  plain,
  escaped,
  nested,
}

/** Splits a whole page into text and markup, which are read in turns. */
export class TagScanner {
  /** The text that was read last. */
  readonly text: Span = new Span(0, 0);
  hasAmpersand: bool = false;
  /** The tag that was read last, and where its attributes begin. */
  tag: Tag = NO_TAG;
  attributesAt: i32 = 0;
  private readonly tags: TagTable = new TagTable();

  constructor(
    private at: i32,
    private readonly end: i32,
    private readonly attributes: Attributes,
  ) {}

  get isDone(): bool {
    return this.at >= this.end;
  }

  /** Reads up to the next markup. False if there is no text before it. */
  readText(): bool {
    let at = this.at;
    this.hasAmpersand = false;
    for (; ; at++) {
      if (unitAt(at) !== LESS) at = findEither(LESS, AMPERSAND, at, this.end);
      if (at === this.end) break;
      if (unitAt(at) === AMPERSAND) this.hasAmpersand = true;
      else if (this.beginsMarkup(at + 1)) break;
    }
    return this.takeText(at);
  }

  /** The same inside an element that holds no markup. */
  readRawText(tag: Tag): bool {
    return this.takeText(tag === PLAINTEXT ? this.end : tag === SCRIPT ? this.endOfScript() : this.findEndTag(tag));
  }

  /** Where CDATA is not allowed, it is a comment that ends at the first `>`. */
  readMarkup(allowsCdata: bool): Markup {
    const at = this.at + 1;
    if (isLetter(unitAt(at))) return this.readTag(at) ? Markup.startTag : Markup.nothing;
    if (unitAt(at) === SLASH && isLetter(unitAt(at + 1))) return this.readTag(at + 1) ? Markup.endTag : Markup.nothing;
    if (allowsCdata && startsWith(CDATA_START, at, this.end)) {
      this.readCdata(at + CDATA_START.length);
      return Markup.cdata;
    }
    this.at = this.endOfComment(at) + 1;
    return Markup.nothing;
  }

  private beginsMarkup(at: i32): bool {
    const unit = unitAt(at);
    return isLetter(unit) || (unit === SLASH && at + 1 < this.end) || unit === BANG || unit === QUESTION;
  }

  private takeText(end: i32): bool {
    this.text.start = this.at;
    this.text.end = this.at = end;
    return this.text.length > 0;
  }

  private readTag(start: i32): bool {
    this.tag = this.tags.read(start);
    this.attributesAt = this.tags.nameEnd;
    this.at = this.attributes.read(this.attributesAt) + 1;
    return this.at <= this.end;
  }

  private readCdata(start: i32): void {
    let end = find(CLOSING_BRACKET, start, this.end);
    while (end < this.end && !startsWith(CDATA_END, end, this.end)) end = find(CLOSING_BRACKET, end + 1, this.end);
    this.at = start;
    this.takeText(end);
    this.at += CDATA_END.length;
  }

  private findEndTag(tag: Tag): i32 {
    let at = find(LESS, this.at, this.end);
    while (at < this.end && !(unitAt(at + 1) === SLASH && this.names(tag, at + 2))) at = find(LESS, at + 1, this.end);
    return at;
  }

  /** After `<!--`, a script may write a whole other script, whose end tag is not its own. */
  private endOfScript(): i32 {
    let state = ScriptState.plain;
    for (let at = this.at; at < this.end; at++) {
      at = findEither(LESS, state === ScriptState.plain ? LESS : GREATER, at, this.end);
      if (at === this.end) break;
      if (unitAt(at) === GREATER) {
        if (followsDashes(at)) state = ScriptState.plain;
      } else if (unitAt(at + 1) === SLASH && this.names(SCRIPT, at + 2)) {
        if (state !== ScriptState.nested) return at;
        state = ScriptState.escaped;
      } else if (state === ScriptState.plain && startsWith('<!--', at, this.end)) state = ScriptState.escaped;
      else if (state === ScriptState.escaped && this.names(SCRIPT, at + 1)) state = ScriptState.nested;
    }
    return this.end;
  }

  private names(tag: Tag, start: i32): bool {
    const end = start + tag.name.length;
    return end < this.end && endsName(unitAt(end)) && spells(tag.name, start);
  }

  /** The place of its `>`. Also of a doctype, and of whatever else begins like a tag and is none. */
  private endOfComment(start: i32): i32 {
    const end = this.end;
    const inside = start + 3;
    let at = find(GREATER, start, end);
    if (!startsWith('!--', start, end) || at === inside || startsWith('->', inside, end)) return at;
    for (; at < end; at = find(GREATER, at + 1, end)) {
      const afterDashes = unitAt(at - 1) === BANG ? at - 1 : at;
      if (afterDashes - 2 >= inside && followsDashes(afterDashes)) break;
    }
    return at;
  }
}

function followsDashes(at: i32): bool {
  return unitAt(at - 1) === DASH && unitAt(at - 2) === DASH;
}
