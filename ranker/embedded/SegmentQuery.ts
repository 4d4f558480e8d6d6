import { DEFAULT_RANK, type Passage, signalValues, type StoredPage } from '../../indexer/index.js';
import type { FetchedPage, PageText } from '../retrieval/FetchedPage.js';
import type { FetchRequest, IndexQuery } from '../retrieval/SearchIndex.js';
import type { ScoringPlan } from '../scoring/ScoringPlan.js';
import { findOccurrences } from './findOccurrences.js';
import { MatchCompiler } from './MatchCompiler.js';
import type { Matcher } from './matchers.js';
import { PageScorer } from './PageScorer.js';
import type { SegmentTerms } from './SegmentTerms.js';
import type { TermGroup } from './TermFinder.js';

/** A query compiled for one segment: it matches, scores and fetches that segment's documents. */
export class SegmentQuery {
  readonly compiler: MatchCompiler;
  readonly matcher: Matcher;
  private openScorer?: PageScorer;
  private optional?: { label: string; matcher: Matcher }[];

  /** A query that only counts never asks for its `plan`. */
  constructor(
    readonly terms: SegmentTerms,
    private readonly query: IndexQuery,
    private readonly plan: () => ScoringPlan<TermGroup>,
  ) {
    this.compiler = new MatchCompiler(terms, query.withBoilerplate);
    this.matcher = this.compiler.compile(query.match);
  }

  get scorer(): PageScorer {
    return (this.openScorer ??= new PageScorer(this.plan(), this.terms));
  }

  fetch(doc: number, { wantsText, wantsScores }: FetchRequest): FetchedPage {
    const { segment } = this.terms;
    const stored = segment.storedPage(doc);
    this.optional ??= this.query.optional.map(({ label, match }) => ({ label, matcher: this.compiler.compile(match) }));
    return {
      page: segment.page(doc, stored),
      signals: signalValues((name) => segment.links?.signal(name)?.[doc]),
      pageRank: segment.links?.adjustedRanks[doc] ?? DEFAULT_RANK,
      missingWords: this.optional.filter(({ matcher }) => !matcher.matches(doc)).map(({ label }) => label),
      text: wantsText ? this.textOf(doc, stored) : undefined,
      scores: wantsScores ? this.scorer.clauseScores(doc) : undefined,
    };
  }

  private textOf(doc: number, stored: StoredPage): PageText {
    const { chunks } = stored;
    const length = chunks.partCount;
    let last: { number: number; passage: Passage } | undefined;
    return {
      length,
      chunks,
      idfs: this.plan().idfs,
      passage: (number) =>
        (last?.number === number ? last : (last = { number, passage: stored.passage(number) })).passage,
      boilerplate: () => (stored.passageCount > length ? stored.passage(length) : undefined),
      occurrences: findOccurrences(doc, stored.starts, this.scorer, this.compiler.phrases),
    };
  }
}
