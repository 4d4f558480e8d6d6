import { countedValue, type KeywordField, SCHEMA } from '../../common/index.js';
import type { Segment } from '../../indexer/index.js';

/** Numbers the values of a keyword field across all segments, so that they can be counted in an array. */
export class GlobalOrdinals {
  readonly names: string[];
  private readonly bySegment = new Map<Segment, Int32Array>();

  constructor(
    segments: readonly Segment[],
    readonly field: string,
  ) {
    const declared = SCHEMA.keyword(field) as KeywordField;
    const ordinals = new Map<string, number>();
    const ordinalOf = (value: string): number => {
      const name = value && countedValue(declared, value);
      return ordinals.get(name) ?? ordinals.set(name, ordinals.size).size - 1;
    };
    for (const segment of segments)
      this.bySegment.set(segment, Int32Array.from(segment.keywords(field).names, ordinalOf));
    this.names = [...ordinals.keys()];
  }

  /** From the segment's own ordinals to these. */
  of(segment: Segment): Int32Array {
    return this.bySegment.get(segment) as Int32Array;
  }
}
