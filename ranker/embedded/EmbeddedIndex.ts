import { compareText, exactTerm } from '../../common/index.js';
import type { IndexSnapshot } from '../../indexer/index.js';
import type { Access, Hit, IndexRequest, IndexResponse, KnownWord, SearchIndex } from '../SearchIndex.js';
import type { Weights } from '../weights.js';
import { type Candidate, Collector } from './Collector.js';
import { Corpus } from './Corpus.js';
import { HitReader } from './HitReader.js';
import { MatchCompiler } from './MatchCompiler.js';
import { NOTHING } from './matchers.js';
import { PageScorer } from './PageScorer.js';
import { ScoringPlan } from './ScoringPlan.js';
import { SegmentTerms } from './SegmentTerms.js';
import { TermFinder } from './TermFinder.js';
import type { Traversal } from './traversal.js';
import { countPages, formsNear, formsStartingWith } from './vocabulary.js';

/** The search seam over the segments of one snapshot. */
export class EmbeddedIndex implements SearchIndex {
  private readonly corpus: Corpus;
  private readonly finder: TermFinder;

  constructor(
    snapshot: IndexSnapshot,
    weights: Weights,
    private readonly traverse: Traversal,
  ) {
    this.corpus = new Corpus(snapshot, weights);
    this.finder = new TermFinder(this.corpus);
  }

  size(seesPrivate: boolean): Promise<{ pages: number; hosts: number }> {
    return Promise.resolve(this.corpus.size(seesPrivate));
  }

  search(request: IndexRequest): Promise<IndexResponse> {
    const { query, budget, offset, limit, countUpTo, wantsFacets } = request;
    const plan = limit > 0 ? new ScoringPlan(query, this.corpus, this.finder, request) : undefined;
    const collector = this.collect(request, plan);
    const { isCounting } = collector;
    const { ranked, total } = collector.finish();
    return Promise.resolve({
      hits: plan ? this.readHits(ranked.slice(offset), plan, collector, request) : [],
      total: isCounting ? total : countUpTo,
      totalExact: isCounting && budget.left > 0,
      facets: wantsFacets ? { hosts: collector.hosts.list(), languages: collector.languages.list() } : undefined,
    });
  }

  wordsStartingWith(prefix: string, limit: number, access: Access): Promise<KnownWord[]> {
    return this.visibleWords(formsStartingWith(this.corpus.segments, '', prefix, access.budget), limit, access);
  }

  wordsNear(form: string, edits: number, limit: number, access: Access): Promise<KnownWord[]> {
    const forms = edits === 0 ? [form] : formsNear(this.corpus.segments, form, edits, access.budget);
    return this.visibleWords(forms, limit, access);
  }

  private collect(request: IndexRequest, plan?: ScoringPlan): Collector {
    const collector = new Collector(request);
    for (const segment of this.corpus.segments) {
      if (request.budget.left <= 0) break;
      const terms = new SegmentTerms(this.corpus, segment, request.query.isSentence, request.budget);
      const matcher = new MatchCompiler(terms, this.finder, request.query.withFurniture).compile(request.query.match);
      if (matcher === NOTHING) continue;
      collector.enter(segment);
      this.traverse(segment, matcher, plan && new PageScorer(plan, terms), collector, request);
    }
    return collector;
  }

  private readHits(shown: Candidate[], plan: ScoringPlan, collector: Collector, request: IndexRequest): Hit[] {
    const lacksFoldCounts = !collector.isCounting && shown.some(({ fold }) => fold !== 0);
    const counts = lacksFoldCounts ? this.collect({ ...request, countUpTo: Infinity }) : collector;
    const hits = new Map<Candidate, Hit>();
    for (const segment of new Set(shown.map((candidate) => candidate.segment))) {
      // The hits are chosen, and what it takes to show them is bounded, so it is not held to the budget.
      const terms = new SegmentTerms(this.corpus, segment, request.query.isSentence, { left: Infinity });
      const reader = new HitReader(terms, this.finder, plan, request);
      for (const candidate of shown.filter((each) => each.segment === segment).sort((a, b) => a.doc - b.doc)) {
        const hit = reader.read(candidate);
        hit.folded = counts.foldedInto(candidate);
        if (request.groupsByHost) hit.moreFromHost = counts.hosts.countOf(hit.host) - 1;
        hits.set(candidate, hit);
      }
    }
    return shown.map((candidate) => hits.get(candidate) as Hit);
  }

  private visibleWords(forms: string[], limit: number, { seesPrivate }: Access): Promise<KnownWord[]> {
    const words: KnownWord[] = [];
    for (const form of forms) {
      const pages = countPages(this.corpus.segments, exactTerm(form), seesPrivate);
      if (pages > 0 && words.push({ form, pages }) === limit) break;
    }
    return Promise.resolve(words.sort((a, b) => b.pages - a.pages || compareText(a.form, b.form)));
  }
}
