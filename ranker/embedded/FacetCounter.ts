import { compareText } from '../../common/index.js';
import type { FacetCount } from '../SearchIndex.js';

/** Counts results by host or language. Folded pages count once under each value, as a filter would show them. */
export class FacetCounter {
  private readonly counts = new Map<string, number>();
  private readonly seenFolds = new Set<string>();

  add(value: string, fold: number): void {
    if (fold !== 0) {
      const key = `${fold} ${value}`;
      if (this.seenFolds.has(key)) return;
      this.seenFolds.add(key);
    }
    this.counts.set(value, this.countOf(value) + 1);
  }

  countOf(value: string): number {
    return this.counts.get(value) ?? 0;
  }

  /** The largest first. */
  list(): FacetCount[] {
    const known = [...this.counts].filter(([value]) => value !== '').map(([value, count]) => ({ value, count }));
    return known.sort((a, b) => b.count - a.count || compareText(a.value, b.value));
  }
}
