import { NOARCHIVE_FLAG, type Passage, PRIVATE_FLAG, type StoredPage } from '../../indexer/index.js';
import type { Hit, IndexRequest } from '../SearchIndex.js';
import { bestPart } from './bestPart.js';
import type { Candidate } from './Collector.js';
import { MatchCompiler } from './MatchCompiler.js';
import type { Matcher, RowMatcher } from './matchers.js';
import { PageScorer } from './PageScorer.js';
import type { ScoringPlan } from './ScoringPlan.js';
import type { SegmentTerms } from './SegmentTerms.js';
import type { TermFinder } from './TermFinder.js';

/** Fills in the chosen documents of one segment, which must be asked for in rising order. */
export class HitReader {
  private readonly scorer?: PageScorer;
  private readonly optional: { label: string; matcher: Matcher }[];
  private readonly rows: RowMatcher[];

  constructor(
    private readonly terms: SegmentTerms,
    finder: TermFinder,
    plan: ScoringPlan,
    private readonly request: IndexRequest,
  ) {
    const { query, wantsPassages, wantsExplanations } = request;
    const compiler = new MatchCompiler(terms, finder, query.withFurniture);
    this.optional = query.optional.map(({ label, match }) => ({ label, matcher: compiler.compile(match) }));
    if (wantsPassages) compiler.compile(query.match);
    this.rows = compiler.rows;
    if (wantsPassages || wantsExplanations) this.scorer = new PageScorer(plan, terms);
  }

  read({ segment, doc, score }: Candidate): Hit {
    const { scorer, request } = this;
    const stored = segment.storedPage(doc);
    const { url, title, description, fetchedAt } = stored.head;
    return {
      url,
      title,
      description,
      host: segment.hostNames[segment.hosts[doc]],
      language: segment.languageNames[segment.languages[doc]],
      sequence: segment.sequences[doc],
      fetchedAt,
      noarchive: (segment.flags[doc] & NOARCHIVE_FLAG) !== 0,
      private: (segment.flags[doc] & PRIVATE_FLAG) !== 0,
      score,
      folded: 0,
      moreFromHost: 0,
      missingWords: this.optional.filter(({ matcher }) => !matcher.matches(doc)).map(({ label }) => label),
      passage: scorer && request.wantsPassages ? this.passage(doc, stored, scorer) : undefined,
      explanation: request.wantsExplanations ? scorer?.explain(doc, request.query.words) : undefined,
    };
  }

  private passage(doc: number, stored: StoredPage, scorer: PageScorer): Passage | undefined {
    const contentParts = stored.head.starts.length;
    const part = bestPart(doc, stored.head, scorer, this.rows, this.terms.corpus.weights.proximity);
    if (part >= 0) return stored.passage(part);
    // Furniture is shown only when it is what matched.
    if (scorer.words.some(({ clause, set }) => clause.zone === 'furniture' && set.seek(doc) === doc)) {
      return stored.passage(contentParts);
    }
    return contentParts > 0 ? stored.passage(0) : undefined;
  }
}
