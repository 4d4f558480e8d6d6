import type { NumberColumn, Segment } from '../../indexer/index.js';
import type { Arena } from './Arena.js';
import type { GlobalOrdinals } from './GlobalOrdinals.js';

/** Counts results by a keyword field. A duplicate group counts once under each value, as a filter would show it. */
export class FacetCollector {
  /** By ordinal: the results that have just that value, and the duplicate groups that may have others too. */
  readonly own: Int32Array;
  private readonly shared: Int32Array;
  private readonly seenGroups = new Set<number>();

  /** `isShared` tells by group whether its pages differ in the value. Without it, any may. */
  constructor(
    private readonly ordinals: GlobalOrdinals,
    arena: Arena,
    private readonly isShared?: Uint8Array,
  ) {
    this.own = arena.zeros(ordinals.names.length);
    this.shared = arena.zeros(ordinals.names.length);
  }

  collect(segment: Segment, docs: Int32Array, groups?: Uint32Array): void {
    const { ordinals: local, starts } = segment.keywords(this.ordinals.field);
    const global = this.ordinals.of(segment);
    const { own } = this;
    for (let at = 0; at < docs.length; at++) {
      const doc = docs[at];
      const group = groups ? groups[doc] : 0;
      if (starts) this.addSeveral(local.subarray(starts[doc], starts[doc + 1]), global, group);
      else if (group === 0) own[global[local[doc]]]++;
      else this.add(global[local[doc]], group);
    }
  }

  countOf(ordinal: number): number {
    return this.own[ordinal] + this.shared[ordinal];
  }

  byValue(): Map<string, number> {
    const counts = new Map<string, number>();
    this.ordinals.names.forEach((value, ordinal) => {
      if (this.countOf(ordinal) > 0) counts.set(value, this.countOf(ordinal));
    });
    return counts;
  }

  /** Two values of a page may be counted under one name. */
  private addSeveral(values: NumberColumn, global: Int32Array, group: number): void {
    for (const ordinal of new Set(Array.from(values, (value) => global[value]))) this.add(ordinal, group);
  }

  private add(ordinal: number, group: number): void {
    const { own, shared, seenGroups } = this;
    if (group === 0) own[ordinal]++;
    else if (seenGroups.size < seenGroups.add(group * own.length + ordinal).size)
      (this.isShared?.[group] === 0 ? own : shared)[ordinal]++;
  }
}
