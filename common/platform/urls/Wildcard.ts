/** A pattern in which `*` is any text and a final `$` the end. It matches from the start, and never backtracks. */
export class Wildcard {
  private readonly pieces: string[];
  private readonly anchored: boolean;

  constructor(pattern: string) {
    this.anchored = pattern.endsWith('$');
    this.pieces = (this.anchored ? pattern.slice(0, -1) : pattern).split(/\*+/);
  }

  matches(text: string): boolean {
    const { pieces, anchored } = this;
    if (!text.startsWith(pieces[0])) return false;
    if (pieces.length === 1) return !anchored || text.length === pieces[0].length;
    let position = pieces[0].length;
    for (let i = 1; i < pieces.length - 1; i++) {
      const found = text.indexOf(pieces[i], position);
      if (found < 0) return false;
      position = found + pieces[i].length;
    }
    const last = pieces[pieces.length - 1];
    return anchored ? text.length - last.length >= position && text.endsWith(last) : text.includes(last, position);
  }
}
