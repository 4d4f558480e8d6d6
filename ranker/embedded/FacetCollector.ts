import type { Arena, Segment } from '../../indexer/index.js';
import type { GlobalOrdinals } from './GlobalOrdinals.js';

/** Counts results by a keyword field. A duplicate group counts once under each value, as a filter would show it. */
export class FacetCollector {
  /** By ordinal: the results that are in no duplicate group. */
  readonly singles: Int32Array;
  private readonly groups: Int32Array;
  private readonly seenGroups = new Set<number>();

  constructor(
    private readonly ordinals: GlobalOrdinals,
    arena: Arena<Int32Array>,
  ) {
    this.singles = arena.zeros(ordinals.names.length);
    this.groups = arena.zeros(ordinals.names.length);
  }

  collect(segment: Segment, docs: Int32Array, groups?: Uint32Array): void {
    const { ordinals: local, starts } = segment.keywords(this.ordinals.field);
    const global = this.ordinals.of(segment);
    for (let at = 0; at < docs.length; at++) {
      const doc = docs[at];
      const group = groups ? groups[doc] : 0;
      if (!starts) this.add(global[local[doc]], group);
      else {
        // Two values of a page may be counted under one name.
        const own = new Set<number>();
        for (let value = starts[doc]; value < starts[doc + 1]; value++) own.add(global[local[value]]);
        for (const ordinal of own) this.add(ordinal, group);
      }
    }
  }

  countOf(ordinal: number): number {
    return this.singles[ordinal] + this.groups[ordinal];
  }

  byValue(): Map<string, number> {
    const counts = new Map<string, number>();
    this.ordinals.names.forEach((value, ordinal) => {
      if (this.countOf(ordinal) > 0) counts.set(value, this.countOf(ordinal));
    });
    return counts;
  }

  private add(ordinal: number, group: number): void {
    const { groups, seenGroups } = this;
    if (group === 0) this.singles[ordinal]++;
    else if (seenGroups.size < seenGroups.add(group * groups.length + ordinal).size) groups[ordinal]++;
  }
}
