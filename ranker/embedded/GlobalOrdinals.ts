import type { Segment } from '../../indexer/index.js';

/** Gives the hosts or languages of all segments one row of numbers, so that they can be counted in an array. */
export class GlobalOrdinals {
  readonly names: string[];
  private readonly bySegment = new Map<Segment, Int32Array>();

  constructor(segments: readonly Segment[], namesOf: (segment: Segment) => string[]) {
    const numbers = new Map<string, number>();
    const numberOf = (name: string): number => numbers.get(name) ?? numbers.set(name, numbers.size).size - 1;
    for (const segment of segments) this.bySegment.set(segment, Int32Array.from(namesOf(segment), numberOf));
    this.names = [...numbers.keys()];
  }

  /** From the segment's own numbers to these. */
  of(segment: Segment): Int32Array {
    return this.bySegment.get(segment) as Int32Array;
  }
}
