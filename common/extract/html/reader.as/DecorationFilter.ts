import { Question, Suspicion, Verdict } from '../vocabulary';
import { Name } from './attributeNames';
import { Attributes } from './Attributes';
import { CodeBuffer } from './CodeBuffer';
import { findActionLinks, judge } from './host';
import { LineBuffer } from './LineBuffer';
import { Tag, Trait } from './Tag';
import { A, BUTTON, CODE, H1, TD } from './tags';
import { TextBuffer } from './TextBuffer';
import { CLOSING_BRACKET, HASH } from './units';

/** Bounds how often one piece of text is judged. */
const MAX_NESTED = 4;

class Suspect {
  depth: i32 = 0;
  suspicion: Suspicion = Suspicion.none;
  /** The length of each buffer where its text begins. */
  start: i32 = 0;
  codeStart: i32 = 0;
}

/** Takes decoration back out of the text, once an element's text has shown that it is that. */
export class DecorationFilter {
  /** The text of the last element that was dropped as it closed. */
  readonly dropped: TextBuffer = new TextBuffer();
  /** The first `count` are open, the innermost last. */
  private readonly suspects: Suspect[] = [];
  private count: i32 = 0;
  private innermostDepth: i32 = -1;

  constructor(
    private readonly lines: LineBuffer,
    private readonly code: CodeBuffer,
  ) {}

  open(tag: Tag, attributes: Attributes, depth: i32): void {
    const suspicion = suspicionOf(tag, attributes);
    if (suspicion === Suspicion.none || this.count >= MAX_NESTED) return;
    if (this.count === this.suspects.length) this.suspects.push(new Suspect());
    const suspect = this.suspects[this.count++];
    suspect.depth = this.innermostDepth = depth;
    suspect.suspicion = suspicion;
    suspect.start = this.lines.length;
    suspect.codeStart = this.code.length;
  }

  /** Gives whether the element's text was dropped. */
  close(depth: i32): bool {
    if (depth !== this.innermostDepth) return false;
    const suspect = this.suspects[--this.count];
    this.innermostDepth = this.count > 0 ? this.suspects[this.count - 1].depth : -1;
    const start = this.lines.wordsAfter(max(suspect.start, this.lines.lineStart));
    const end = this.lines.end;
    if (this.judge(suspect) !== Verdict.drop) return false;
    this.dropped.cutAt(0);
    this.dropped.add(start, end);
    return true;
  }

  /** An element of several lines is judged line by line. */
  beforeLineEnds(isHeadingOrTerm: bool): void {
    const lines = this.lines;
    for (let at = this.count - 1; at >= 0; at--) this.judge(this.suspects[at]);
    if (!isHeadingOrTerm || !lines.endsWith(CLOSING_BRACKET)) return;
    const start = findActionLinks(lines.wordsAfter(lines.lineStart), lines.end);
    if (start > 0) lines.takeBack(lines.lineStart + start);
  }

  private judge(suspect: Suspect): Verdict {
    const lines = this.lines;
    const before = max(suspect.start, lines.lineStart);
    if (before >= lines.length) return Verdict.keep;
    const start = lines.wordsAfter(before);
    const followsWord = before > lines.lineStart && start === lines.start + before;
    const verdict = judge(suspect.suspicion, start, lines.end, followsWord);
    if (verdict === Verdict.keep) return verdict;
    lines.takeBack(before);
    this.code.takeBack(suspect.codeStart);
    return verdict;
  }
}

function suspicionOf(tag: Tag, attributes: Attributes): Suspicion {
  if (tag.is(BUTTON)) return Suspicion.control;
  if (tag.has(Trait.holdsStandIn)) return Suspicion.label;
  if (attributes.isEmpty || tag.has(Trait.void) || tag.is(H1)) return Suspicion.none;
  const isBlock = tag.has(Trait.block);
  const byClass = attributes.ask(Name.className, Question.suspicion) as Suspicion;
  if (byClass === Suspicion.label) return byClass;
  if (byClass === Suspicion.lineNumber)
    return (isBlock && !tag.is(TD)) || tag.is(CODE) ? Suspicion.lineNumbers : byClass;
  if (tag.is(A) && attributes.startsWith(Name.href, HASH)) return Suspicion.fragmentLink;
  if (byClass === Suspicion.icon ? !isBlock && !tag.is(A) : byClass !== Suspicion.none) return byClass;
  if (attributes.says(Name.role, Question.isTooltip)) return Suspicion.label;
  return !isBlock && attributes.says(Name.ariaHidden, Question.isTrue) ? Suspicion.symbol : Suspicion.none;
}
