import type { FetchedPage } from '../retrieval/FetchedPage.js';
import type { FetchRequest, IndexQuery } from '../retrieval/SearchIndex.js';
import type { ScoringPlan } from '../scoring/ScoringPlan.js';
import { findOccurrences } from './findOccurrences.js';
import { MatchCompiler } from './MatchCompiler.js';
import type { Matcher } from './matchers.js';
import { PageScorer } from './PageScorer.js';
import { SegmentPage, SegmentText } from './SegmentPage.js';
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
    const { segment, corpus } = this.terms;
    this.optional ??= this.query.optional.map(({ label, match }) => ({ label, matcher: this.compiler.compile(match) }));
    const missingWords = this.optional.filter(({ matcher }) => !matcher.matches(doc)).map(({ label }) => label);
    const page = new SegmentPage(segment, doc, corpus.pageRankOf(segment, doc), missingWords);
    if (wantsText) {
      const { stored } = page;
      const occurrences = findOccurrences(
        doc,
        stored.starts,
        this.scorer,
        this.compiler.phrases,
        corpus.postings.memory,
      );
      page.text = new SegmentText(stored, occurrences, this.plan().idfs);
    }
    if (wantsScores) page.scores = this.scorer.clauseScores(doc);
    return page;
  }
}
