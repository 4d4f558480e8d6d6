import type { Attributes } from './Attributes.js';
import type { Tag } from './tags.js';
import type { TagTable } from './TagTable.js';
import { TextRun } from './TextRun.js';

const BANG = 0x21;
const QUOTE = 0x22;
const AMPERSAND = 0x26;
const APOSTROPHE = 0x27;
const SLASH = 0x2f;
const LESS = 0x3c;
const EQUALS = 0x3d;
const GREATER = 0x3e;
const QUESTION = 0x3f;
const COMMENT_END = /--!?>/g;
const SCRIPT_MARK = /<!(?=--)|-->|<\/?script[ \t\n\f\r/>]/gi;
const CDATA_START = '![CDATA[';
/** The buffer for the code units of a page is kept for the next, up to this size. */
const MAX_KEPT_UNITS = 1 << 20;

const isSpace = (code: number): boolean =>
  code === 0x20 || (code < 0x0e && (code === 0x0a || code === 0x09 || code === 0x0d || code === 0x0c));
const isLetter = (code: number): boolean => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
const endsName = (code: number): boolean => code <= GREATER && (code === GREATER || code === SLASH || isSpace(code));

export interface TagListener {
  /** Elsewhere a CDATA section is a comment that ends at the first `>`. */
  readonly allowsCdata: boolean;
  /** Gives whether what follows, up to the end tag, is text and no markup. */
  startTag(tag: Tag, attributesAt: number, isSelfClosing: boolean): boolean;
  endTag(tag: Tag): void;
  text(run: TextRun, mayHaveReferences: boolean): void;
}

let keptUnits: Uint16Array = new Uint16Array(1 << 16);

/** They are valid until the next call. A `>` follows them, so that no loop over a name needs to look for the end. */
export function unitsOf(html: string): Uint16Array {
  const units = html.length < keptUnits.length ? keptUnits : new Uint16Array(html.length + 1);
  if (html.length < MAX_KEPT_UNITS) keptUnits = units;
  Buffer.from(units.buffer).write(html, 'utf16le');
  units[html.length] = GREATER;
  return units;
}

/** Splits a whole page into tags and text. It takes a fifth of the time of a tokenizer that can pause at any character. */
export class TagScanner {
  private readonly run = new TextRun();
  private isSelfClosing = false;

  constructor(
    private readonly html: string,
    private readonly units: Uint16Array,
    private readonly tags: TagTable,
    private readonly attributes: Attributes,
    private readonly listener: TagListener,
  ) {}

  scan(): void {
    const { html, units, listener } = this;
    const { length } = html;
    let textStart = 0;
    let hasAmpersand = false;
    for (let at = 0; at < length;) {
      const unit = units[at++];
      if (unit === AMPERSAND) hasAmpersand = true;
      if (unit !== LESS) continue;
      const next = units[at];
      if (!isLetter(next) && (next !== SLASH || at + 1 === length) && next !== BANG && next !== QUESTION) continue;
      if (at - 1 > textStart) listener.text(this.run.pointAt(html, units, textStart, at - 1), hasAmpersand);
      if (isLetter(next)) at = this.startTag(at);
      else if (next === SLASH && isLetter(units[at + 1])) at = this.endTag(at + 1);
      else if (listener.allowsCdata && html.startsWith(CDATA_START, at)) at = this.cdata(at + CDATA_START.length);
      else at = this.endOfComment(at);
      textStart = at;
      hasAmpersand = false;
    }
    if (length > textStart) listener.text(this.run.pointAt(html, units, textStart, length), hasAmpersand);
  }

  /** Reads those of one tag, from the end of its name. Gives the place of its `>`, or the page's length or more. */
  readAttributes(start: number): number {
    const { units } = this;
    const { length } = this.html;
    let at = start;
    this.isSelfClosing = false;
    this.attributes.clear();
    while (at < length && units[at] !== GREATER) {
      if (units[at] === SLASH) this.isSelfClosing = units[++at] === GREATER;
      else at = isSpace(units[at]) ? at + 1 : this.attribute(at);
    }
    return at;
  }

  /** Gives where it ends. A tag that the page breaks off in is none. */
  private startTag(start: number): number {
    const nameEnd = this.endOfName(start);
    const end = this.readAttributes(nameEnd);
    if (end >= this.html.length) return this.html.length;
    const tag = this.tags.at(this.html, this.units, start, nameEnd);
    return this.listener.startTag(tag, nameEnd, this.isSelfClosing) ? this.rawText(tag, end + 1) : end + 1;
  }

  private attribute(start: number): number {
    const { units, attributes } = this;
    let at = start + 1;
    while (!endsName(units[at]) && units[at] !== EQUALS) at++;
    attributes.addName(start, at, units[start]);
    while (isSpace(units[at])) at++;
    if (units[at] !== EQUALS) return at;
    do at++;
    while (isSpace(units[at]));
    const first = units[at];
    if (first === QUOTE || first === APOSTROPHE) {
      const end = this.find(first, at + 1);
      attributes.setLastValue(at + 1, end);
      return end + 1;
    }
    let end = at;
    while (units[end] !== GREATER && !isSpace(units[end])) end++;
    attributes.setLastValue(at, end);
    return end;
  }

  private endTag(start: number): number {
    const nameEnd = this.endOfName(start);
    const end = this.units[nameEnd] === GREATER ? nameEnd : this.readAttributes(nameEnd);
    if (end < this.html.length) this.listener.endTag(this.tags.at(this.html, this.units, start, nameEnd));
    return end + 1;
  }

  /** Gives the start of the element's end tag. */
  private rawText({ name, hasRawText }: Tag, start: number): number {
    const { html, units } = this;
    const found =
      name === 'plaintext' ? -1 : name === 'script' ? this.endOfScript(start) : this.findEndTag(name, start);
    const end = found < 0 ? html.length : found;
    if (end > start) this.listener.text(this.run.pointAt(html, units, start, end), !hasRawText);
    return end;
  }

  private findEndTag(name: string, start: number): number {
    const { html, units } = this;
    const closesAt = (at: number): boolean =>
      at + name.length < html.length &&
      endsName(units[at + name.length]) &&
      html.slice(at, at + name.length).toLowerCase() === name;
    let end = html.indexOf('</', start);
    while (end >= 0 && !closesAt(end + 2)) end = html.indexOf('</', end + 2);
    return end;
  }

  /** After `<!--`, a script may write a whole other script, whose end tag is not its own. */
  private endOfScript(start: number): number {
    let state: 'plain' | 'escaped' | 'nested' = 'plain';
    SCRIPT_MARK.lastIndex = start;
    for (let match; (match = SCRIPT_MARK.exec(this.html));) {
      const [mark] = match;
      if (mark === '-->') state = 'plain';
      else if (mark === '<!') state = state === 'plain' ? 'escaped' : state;
      else if (mark[1] !== '/') state = state === 'escaped' ? 'nested' : state;
      else if (state === 'nested') state = 'escaped';
      else return match.index;
    }
    return -1;
  }

  private cdata(start: number): number {
    const found = this.html.indexOf(']]>', start);
    const end = found < 0 ? this.html.length : found;
    this.listener.text(this.run.pointAt(this.html, this.units, start, end), false);
    return end + ']]>'.length;
  }

  /** Also of a doctype, and of whatever else begins like a tag and is none. */
  private endOfComment(start: number): number {
    const { html } = this;
    const isComment =
      html.startsWith('!--', start) && !html.startsWith('>', start + 3) && !html.startsWith('->', start + 3);
    if (!isComment) return this.find(GREATER, start) + 1;
    COMMENT_END.lastIndex = start + 3;
    return COMMENT_END.test(html) ? COMMENT_END.lastIndex : html.length;
  }

  private endOfName(start: number): number {
    let at = start;
    while (!endsName(this.units[at])) at++;
    return at;
  }

  /** The page's length, or more, if the unit does not come. */
  private find(unit: number, from: number): number {
    const { units } = this;
    const { length } = this.html;
    let at = from;
    while (at < length && units[at] !== unit) at++;
    return at;
  }
}
