/** Most texts fit, so they need no memory of their own. */
const sharedUnits = new Uint16Array(1 << 13);

/** A stretch of a page's text between two tags. It is valid only while it is being visited. */
export class TextRun {
  units: Uint16Array = sharedUnits;
  start = 0;
  end = 0;
  private source = '';
  private own = this.units;

  /** `units` are those of `source`. */
  pointAt(source: string, units: Uint16Array, start: number, end: number): this {
    this.source = source;
    this.units = units;
    this.start = start;
    this.end = end;
    return this;
  }

  hold(text: string): this {
    if (text.length > this.own.length) this.own = new Uint16Array(text.length * 2);
    for (let at = 0; at < text.length; at++) this.own[at] = text.charCodeAt(at);
    return this.pointAt(text, this.own, 0, text.length);
  }

  toString(): string {
    return this.source.slice(this.start, this.end);
  }
}
