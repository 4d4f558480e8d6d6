import { compareText } from '../../common/index.js';
import type { Arena, NumberColumn, Segment } from '../../indexer/index.js';
import type { FacetCount } from '../retrieval/SearchIndex.js';
import type { GlobalOrdinals } from './GlobalOrdinals.js';

/** Counts results by host or language. Folded pages count once under each value, as a filter would show them. */
export class FacetCollector {
  /** By number: the results that are not folded. */
  readonly unfolded: Int32Array;
  private readonly folded: Int32Array;
  private readonly seenFolds = new Set<number>();

  constructor(
    private readonly ordinals: GlobalOrdinals,
    private readonly columnOf: (segment: Segment) => NumberColumn,
    arena: Arena<Int32Array>,
  ) {
    this.unfolded = arena.zeros(ordinals.names.length);
    this.folded = arena.zeros(ordinals.names.length);
  }

  add(segment: Segment, docs: Int32Array): void {
    const { unfolded, folded, seenFolds } = this;
    const [column, numbers, folds] = [this.columnOf(segment), this.ordinals.of(segment), segment.links?.folds];
    for (let at = 0; at < docs.length; at++) {
      const number = numbers[column[docs[at]]];
      const fold = folds ? folds[docs[at]] : 0;
      if (fold === 0) unfolded[number]++;
      else if (seenFolds.size < seenFolds.add(fold * folded.length + number).size) folded[number]++;
    }
  }

  countOf(number: number): number {
    return this.unfolded[number] + this.folded[number];
  }

  /** The largest first. */
  list(): FacetCount[] {
    const counts: FacetCount[] = [];
    this.ordinals.names.forEach((value, number) => {
      if (value !== '' && this.countOf(number) > 0) counts.push({ value, count: this.countOf(number) });
    });
    return counts.sort((a, b) => b.count - a.count || compareText(a.value, b.value));
  }
}
