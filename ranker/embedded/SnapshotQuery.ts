import type { Segment } from '../../indexer/index.js';
import type { Access, IndexQuery, Omission } from '../retrieval/SearchIndex.js';
import { ScoringPlan } from '../scoring/ScoringPlan.js';
import type { Corpus } from './Corpus.js';
import { SegmentQuery } from './SegmentQuery.js';
import { SegmentTerms } from './SegmentTerms.js';
import { MAX_EXPANSIONS, type TermFinder, type TermGroup } from './TermFinder.js';

/** A query opened on a snapshot. Its bitmaps lie in the kernel's scratch memory, so it is valid only until the next is opened. */
export class SnapshotQuery {
  private readonly segments = new Map<Segment, SegmentQuery>();
  private plan?: ScoringPlan<TermGroup>;

  constructor(
    private readonly corpus: Corpus,
    private readonly finder: TermFinder,
    readonly query: IndexQuery,
    readonly access: Access,
  ) {
    corpus.startSearch(query.isSentence);
  }

  in(segment: Segment): SegmentQuery {
    let opened = this.segments.get(segment);
    if (opened) return opened;
    const { corpus, finder, query, access } = this;
    const terms = new SegmentTerms(corpus, finder, segment, access.budget);
    const plan = (): ScoringPlan<TermGroup> =>
      (this.plan ??= new ScoringPlan(query, corpus.weights, finder.groupsFor(access, query.withBoilerplate)));
    this.segments.set(segment, (opened = new SegmentQuery(terms, query, plan)));
    return opened;
  }

  /** The prefixes that do not stand for all their words. Every segment has the same. */
  omissions(): Omission[] {
    const [first] = this.segments.values() as Iterable<SegmentQuery | undefined>;
    const omissions: Omission[] = [];
    for (const [prefix, group] of first?.compiler.prefixes ?? []) {
      const isCut = group.omittedForms.some((form) => this.finder.exact(form).pages(this.access.seesPrivate) > 0);
      if (isCut) omissions.push({ kind: 'expansions', prefix, kept: MAX_EXPANSIONS });
    }
    return omissions;
  }
}
