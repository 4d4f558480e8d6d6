import { compareText, exactTerm } from '../../common/index.js';
import type { IndexSnapshot, Segment } from '../../indexer/index.js';
import type { Access, Hit, IndexRequest, IndexResponse, KnownWord, SearchIndex } from '../retrieval/SearchIndex.js';
import type { Weights } from '../scoring/weights.js';
import { Corpus } from './Corpus.js';
import { PageFetcher } from './PageFetcher.js';
import { MatchCompiler } from './MatchCompiler.js';
import { NOTHING } from './matchers.js';
import { PageScorer } from './PageScorer.js';
import { type Candidate, TopHitsCollector } from './TopHitsCollector.js';
import { ScoringPlan } from '../scoring/ScoringPlan.js';
import type { SegmentSearch, SegmentSearchType } from './SegmentSearch.js';
import { SegmentTerms } from './SegmentTerms.js';
import { CountCollector } from './CountCollector.js';
import { TermFinder, type TermGroup } from './TermFinder.js';
import { formsNear, formsStartingWith } from './vocabulary.js';

/** What is kept of a segment's search until the hits are read. */
interface Searched {
  search: SegmentSearch;
  compiler: MatchCompiler;
  scorer: PageScorer;
}

/** The search seam over the segments of one snapshot. */
export class EmbeddedIndex implements SearchIndex {
  private readonly corpus: Corpus;
  private readonly finder: TermFinder;

  constructor(
    snapshot: IndexSnapshot,
    weights: Weights,
    private readonly searchType: SegmentSearchType,
  ) {
    this.corpus = new Corpus(snapshot, weights);
    this.finder = new TermFinder(this.corpus);
  }

  size(seesPrivate: boolean): Promise<{ pages: number; hosts: number }> {
    return Promise.resolve(this.corpus.size(seesPrivate));
  }

  search(request: IndexRequest): Promise<IndexResponse> {
    const { corpus, finder } = this;
    const { query, budget, offset, limit, countUpTo, groupsByHost } = request;
    corpus.scratch.startSearch();
    const counts = new CountCollector(corpus, request);
    const topHits = new TopHitsCollector(corpus, request);
    const searched = new Map<Segment, Searched>();
    let plan: ScoringPlan<TermGroup> | undefined;
    for (const segment of corpus.segments) {
      if (budget.left <= 0 || (limit === 0 && !counts.isCounting)) break;
      corpus.scratch.startStep();
      const terms = new SegmentTerms(corpus, finder, segment, query.isSentence, budget);
      const compiler = new MatchCompiler(terms, query.withBoilerplate);
      const matcher = compiler.compile(query.match);
      if (matcher === NOTHING) continue;
      const search = new this.searchType(terms, matcher, request);
      search.count(counts);
      if (limit === 0) continue;
      plan ??= new ScoringPlan(query, corpus.weights, finder.groupsFor(request, query.withBoilerplate));
      const scorer = new PageScorer(plan, terms);
      topHits.enter(segment);
      search.rank(scorer, topHits);
      searched.set(segment, { search, compiler, scorer });
    }
    const { isCounting, results, hosts, languages } = counts;
    const hits = this.readHits(topHits.finish().slice(offset), searched, counts, request);
    return Promise.resolve({
      hits,
      total: groupsByHost && hosts ? topHits.countGroups(hosts) : isCounting ? results : countUpTo,
      totalExact: isCounting && budget.left > 0,
      facets: hosts && languages && { hosts: hosts.list(), languages: languages.list() },
    });
  }

  wordsStartingWith(prefix: string, limit: number, access: Access): Promise<KnownWord[]> {
    return this.visibleWords(formsStartingWith(this.corpus.segments, '', prefix, access.budget), limit, access);
  }

  wordsNear(form: string, edits: number, limit: number, access: Access): Promise<KnownWord[]> {
    const forms = edits === 0 ? [form] : formsNear(this.corpus.segments, form, edits, access.budget);
    return this.visibleWords(forms, limit, access);
  }

  private readHits(
    shown: Candidate[],
    searched: Map<Segment, Searched>,
    counts: CountCollector,
    request: IndexRequest,
  ): Hit[] {
    const folds = new Set<number>();
    for (const { fold } of shown) if (fold !== 0) folds.add(fold);
    if (folds.size > 0) for (const { search } of searched.values()) search.countFolds(folds, counts);
    // The hits are chosen, and what it takes to show them is bounded, so it is not held to the budget.
    const { budget } = request;
    const { left } = budget;
    budget.left = Infinity;
    const readers = new Map<Segment, PageFetcher>();
    const hits = shown.map((candidate) => {
      const { segment, fold, group } = candidate;
      const { compiler, scorer } = searched.get(segment) as Searched;
      let reader = readers.get(segment);
      if (!reader) readers.set(segment, (reader = new PageFetcher(compiler, scorer, request)));
      const hit = reader.read(candidate);
      if (fold !== 0) hit.folded = Math.max(0, counts.folds[fold] - 1);
      if (request.groupsByHost && counts.hosts) hit.moreFromHost = counts.hosts.countOf(group) - 1;
      return hit;
    });
    budget.left = left;
    return hits;
  }

  private visibleWords(forms: string[], limit: number, { seesPrivate }: Access): Promise<KnownWord[]> {
    const words: KnownWord[] = [];
    for (const form of forms) {
      this.corpus.scratch.startSearch();
      const pages = this.finder.term(exactTerm(form)).pages(seesPrivate);
      if (pages > 0 && words.push({ form, pages }) === limit) break;
    }
    return Promise.resolve(words.sort((a, b) => b.pages - a.pages || compareText(a.form, b.form)));
  }
}
