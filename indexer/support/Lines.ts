import type { DocumentUnits } from '../../common/index.js';

const PERMALINK_SIGN = /(?<=.)(?: ?[¶🔗\uf0c1]| [§#])$/u;
/** The sign with its space, and a character before them. */
const TAIL_LENGTH = 5;

/** Where the lines of a page's text lie, without the sign that many sites put after a heading as a link to it. */
export class Lines {
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  private readonly text: string;

  constructor({ blocks: { text, notes } }: DocumentUnits) {
    const { starts, ends } = this;
    this.text = text;
    for (let start = 0, end = 0; start < text.length; start = ++end) {
      end = (text.indexOf('\n', start) + 1 || text.length + 1) - 1;
      starts.push(start);
      ends.push(end);
    }
    for (const [line] of notes.anchors) {
      const tail = text.slice(Math.max(starts[line], ends[line] - TAIL_LENGTH), ends[line]);
      ends[line] -= PERMALINK_SIGN.exec(tail)?.[0].length ?? 0;
    }
  }

  get count(): number {
    return this.starts.length;
  }

  at(line: number): string {
    return this.text.slice(this.starts[line], this.ends[line]);
  }
}
