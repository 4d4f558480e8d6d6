import { Question } from '../vocabulary';
import { Name } from './attributeNames';
import { Attributes } from './Attributes';
import { answer } from './host';
import { LineBuffer } from './LineBuffer';
import { NoteList } from './NoteList';
import { Tag, Trait } from './Tag';
import { A, AREA, BR, FRAME, IFRAME, IMG } from './tags';
import { TextBuffer } from './TextBuffer';
import { addressOf, isWhiteSpace, SPACE, Span, startsWith, unitAt } from './units';

const MAX_TEXT_LENGTH = 1000;
/** Repeats included. One more is kept, by which the host knows that some are missing. */
const MAX_ANCHORS = 200_000;

class Anchor {
  readonly text: TextBuffer = new TextBuffer();
  private hasAsked: bool = false;
  private isPictureFile: bool = false;

  constructor(private readonly href: Span) {}

  /** The host is asked once, since a long link may hold many pictures. */
  get leadsToPage(): bool {
    if (!this.hasAsked) this.isPictureFile = answer(Question.isPictureFile, this.href.start, this.href.end) !== 0;
    this.hasAsked = true;
    return !this.isPictureFile;
  }
}

/** Collects the links of a page as they are written. */
export class LinkCollector {
  /** The number of each is 1 if it is marked nofollow. */
  readonly hrefs: NoteList = new NoteList();
  private readonly anchors: Anchor[] = [];
  private current: Anchor | null = null;
  /** A link can lie inside another where a table cell or a drawing is between them. */
  private readonly outer: (Anchor | null)[] = [];

  /** Whether a link is open that leads to another page, and not to a picture. */
  get leadsToPage(): bool {
    const current = this.current;
    return current !== null && current.leadsToPage;
  }

  open(tag: Tag, attributes: Attributes): void {
    if (tag.has(Trait.block) || tag.is(BR)) this.addSpace();
    else if (tag.is(A)) {
      this.outer.push(this.current);
      this.current = this.add(attributes.get(Name.href), attributes.says(Name.rel, Question.isNofollow));
    } else if (tag.is(AREA)) {
      const anchor = this.add(attributes.get(Name.href), attributes.says(Name.rel, Question.isNofollow));
      if (anchor) addAlt(anchor.text, attributes);
    } else if (tag.is(FRAME) || tag.is(IFRAME)) this.add(attributes.get(Name.src), false);
    else if (tag.is(IMG)) {
      const text = this.growingText;
      if (text) addAlt(text, attributes);
    }
  }

  close(tag: Tag): void {
    if (tag.is(A)) this.current = this.outer.pop();
    else if (tag.has(Trait.block)) this.addSpace();
  }

  text(start: i32, end: i32): void {
    const text = this.growingText;
    if (text) text.add(start, end);
  }

  /** Takes back the last text of the current link, which was decoration. */
  retract(decoration: Span): void {
    const current = this.current;
    if (!current) return;
    const text = current.text;
    let end = text.end;
    // Only so much white space is passed, since the same may be passed for each of countless decorations.
    const least = max(text.start, end - MAX_TEXT_LENGTH);
    while (end > least && isWhiteSpace(unitAt(end - 1))) end--;
    const start = end - decoration.length;
    if (start < text.start) return;
    if (memory.compare(addressOf(start), addressOf(decoration.start), addressOf(decoration.length)) !== 0) return;
    text.end = start;
    text.addUnit(SPACE);
  }

  add(href: Span | null, isNofollow: bool): Anchor | null {
    if (!href || isWithinPage(href) || this.anchors.length > MAX_ANCHORS) return null;
    const anchor = new Anchor(href);
    this.anchors.push(anchor);
    this.hrefs.add(i32(isNofollow), href.start, href.end);
    return anchor;
  }

  /** A line for each link. */
  texts(): LineBuffer {
    const lines = new LineBuffer();
    for (let at = 0; at < this.anchors.length; at++) {
      const text = this.anchors[at].text;
      lines.addWords(text.start, text.end);
      lines.endLine();
    }
    return lines;
  }

  private get growingText(): TextBuffer | null {
    const current = this.current;
    return current !== null && current.text.length < MAX_TEXT_LENGTH ? current.text : null;
  }

  private addSpace(): void {
    const text = this.growingText;
    if (text) text.addUnit(SPACE);
  }
}

/** A fragment that is no route of an application. */
export function isWithinPage(href: Span): bool {
  return startsWith('#', href.start, href.end) && !isRoute(href);
}

export function isRoute(href: Span): bool {
  return startsWith('#/', href.start, href.end) || startsWith('#!', href.start, href.end);
}

function addAlt(text: TextBuffer, attributes: Attributes): void {
  const alt = attributes.get(Name.alt);
  text.addUnit(SPACE);
  if (alt) text.add(alt.start, alt.end);
  text.addUnit(SPACE);
}
