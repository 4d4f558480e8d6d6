import type { Attributes } from './Attributes.js';
import type { CodeBuffer } from './CodeBuffer.js';
import { ACTION_LINKS, type Suspicion, suspicionOf, verdictOn } from './decoration.js';
import type { LineBuffer } from './LineBuffer.js';
import type { Tag } from './tags.js';

/** Bounds how often one piece of text is judged. */
const MAX_NESTED = 4;

interface Suspect {
  depth: number;
  suspicion: Suspicion;
  /** Where its text begins in each buffer. */
  start: number;
  codeStart: number;
}

/** Takes decoration back out of the text, once an element's text has shown that it is that. */
export class DecorationFilter {
  /** The distinct texts that were taken out and might be words. */
  readonly setAside = new Set<string>();
  /** The open ones, the innermost last. */
  private readonly suspects: Suspect[] = [];
  private innermostDepth = -1;

  constructor(
    private readonly lines: LineBuffer,
    private readonly code: CodeBuffer,
  ) {}

  open(tag: Tag, attributes: Attributes, depth: number): void {
    const suspicion = suspicionOf(tag, attributes);
    if (!suspicion || this.suspects.length >= MAX_NESTED) return;
    this.suspects.push({ depth, suspicion, start: this.lines.length, codeStart: this.code.length });
    this.innermostDepth = depth;
  }

  /** Gives the element's text if it was dropped. */
  close(depth: number): string | undefined {
    if (depth !== this.innermostDepth) return undefined;
    const suspect = this.suspects.pop() as Suspect;
    this.innermostDepth = this.suspects.at(-1)?.depth ?? -1;
    return this.judge(suspect);
  }

  /** An element of several lines is judged line by line. */
  beforeLineEnds(isHeadingOrTerm: boolean): void {
    const { lines, suspects } = this;
    for (let at = suspects.length - 1; at >= 0; at--) this.judge(suspects[at]);
    if (!isHeadingOrTerm || !lines.endsWith(']')) return;
    const start = ACTION_LINKS.exec(lines.textFrom(lines.lineStart))?.index;
    if (start) lines.cutAt(lines.lineStart + start);
  }

  private judge({ suspicion, start: opened, codeStart }: Suspect): string | undefined {
    const { lines } = this;
    const start = Math.max(opened, lines.lineStart);
    if (start >= lines.length) return undefined;
    const text = lines.textFrom(start);
    const verdict = verdictOn(suspicion, text, start > lines.lineStart && text.length === lines.length - start);
    if (verdict === 'keep') return undefined;
    lines.cutAt(start);
    this.code.cutAt(codeStart);
    if (verdict === 'drop') return text;
    this.setAside.add(text);
    return undefined;
  }
}
