import type { Segment } from '../../indexer/index.js';
import type { RetrievalRequest } from '../retrieval/SearchIndex.js';
import type { Corpus } from './Corpus.js';
import { FacetCollector } from './FacetCollector.js';
import type { Bitmap, SegmentTerms } from './SegmentTerms.js';

/** Counts the matches of one search. Those of a duplicate group make one result. */
export class CountCollector {
  results = 0;
  /** There if the request groups or counts by host. */
  readonly hosts?: FacetCollector;
  /** By duplicate group. */
  readonly groupMatches: Int32Array;
  private readonly facets = new Map<string, FacetCollector>();
  private readonly countUpTo: number;
  private readonly collapses: boolean;

  constructor(
    private readonly corpus: Corpus,
    { groupsByHost, collapses = true, countBy = [], countUpTo }: RetrievalRequest,
  ) {
    this.collapses = collapses;
    const arena = corpus.counters;
    this.groupMatches = arena.zeros(corpus.highestGroup + 1);
    for (const field of groupsByHost ? ['host', ...countBy] : countBy)
      if (!this.facets.has(field)) {
        const isShared = field === 'host' && groupsByHost ? corpus.groupsAcrossHosts.has : undefined;
        this.facets.set(field, new FacetCollector(corpus.ordinals(field), arena, isShared));
      }
    this.hosts = this.facets.get('host');
    this.countUpTo = this.facets.size > 0 ? Infinity : countUpTo;
  }

  /** While this holds, every match must be counted. */
  get isCounting(): boolean {
    return this.results <= this.countUpTo;
  }

  /** How many more matches can be counted before it is known whether counting must go on. */
  get room(): number {
    return this.countUpTo - this.results + 1;
  }

  /** Unless values are counted, only the pages of duplicate groups are looked at one by one. */
  collectAll(terms: SegmentTerms, matches: Bitmap, count: number): void {
    const { segment } = terms;
    const visited = this.facets.size > 0 ? matches : terms.among(matches, this.corpus.duplicates(segment));
    this.results += count;
    if (!visited) return;
    const docs = terms.list(visited);
    this.results -= docs.length;
    this.collect(segment, docs);
  }

  collect(segment: Segment, docs: Int32Array): void {
    const groups = this.collapses ? segment.links?.duplicateGroups : undefined;
    const { groupMatches } = this;
    let repeats = 0;
    for (let at = 0; groups && at < docs.length; at++) {
      const group = groups[docs[at]];
      if (group !== 0 && groupMatches[group]++ > 0) repeats++;
    }
    this.results += docs.length - repeats;
    for (const facet of this.facets.values()) facet.collect(segment, docs, groups);
  }

  /** Of a field that the request counts by. */
  byValue(field: string): Map<string, number> {
    return (this.facets.get(field) as FacetCollector).byValue();
  }
}
