import { type Passage, type StoredPage } from '../../indexer/index.js';
import type { Hit, IndexRequest } from '../retrieval/SearchIndex.js';
import { bestPart } from './findOccurrences.js';
import type { MatchCompiler } from './MatchCompiler.js';
import type { Matcher, PhraseMatcher } from './matchers.js';
import type { PageScorer } from './PageScorer.js';
import type { Candidate } from './TopHitsCollector.js';

/** Fills in the chosen documents of one segment. */
export class PageFetcher {
  private readonly optional: { label: string; matcher: Matcher }[];
  private readonly phrases: PhraseMatcher[];

  /** `compiler` has compiled the query. */
  constructor(
    compiler: MatchCompiler,
    private readonly scorer: PageScorer,
    private readonly request: IndexRequest,
  ) {
    this.optional = request.query.optional.map(({ label, match }) => ({ label, matcher: compiler.compile(match) }));
    this.phrases = compiler.phrases;
  }

  read({ segment, doc, score }: Candidate): Hit {
    const { scorer, request } = this;
    const stored = segment.storedPage(doc);
    return {
      ...segment.page(doc, stored),
      score,
      folded: 0,
      moreFromHost: 0,
      missingWords: this.optional.filter(({ matcher }) => !matcher.matches(doc)).map(({ label }) => label),
      passage: request.wantsPassages ? this.passage(doc, stored) : undefined,
      explanation: request.wantsExplanations ? scorer.explain(doc, request.query.words) : undefined,
    };
  }

  private passage(doc: number, stored: StoredPage): Passage | undefined {
    const { scorer } = this;
    const contentParts = stored.starts.length;
    const part = bestPart(doc, stored.starts, scorer, this.phrases, scorer.weights.proximity);
    if (part >= 0) return stored.passage(part);
    // Boilerplate is shown only when it is what matched.
    if (scorer.words.some(({ clause, set }) => clause.zone === 'boilerplate' && set.has(doc))) {
      return stored.passage(contentParts);
    }
    return contentParts > 0 ? stored.passage(0) : undefined;
  }
}
