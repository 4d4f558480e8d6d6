import { compareText, exactTerm, type PageRole } from '../../common/index.js';
import { Currency, type IndexSnapshot } from '../../indexer/index.js';
import { selection } from '../context/SearchContext.js';
import type { FetchedPage } from '../retrieval/FetchedPage.js';
import type {
  Access,
  Candidate,
  FetchRequest,
  KnownWord,
  Match,
  PageId,
  Retrieval,
  RetrievalRequest,
  SearchIndex,
} from '../retrieval/SearchIndex.js';
import type { Weights } from '../scoring/weights.js';
import { Corpus } from './Corpus.js';
import { CountCollector } from './CountCollector.js';
import { estimatePages } from './estimatePages.js';
import { NOTHING } from './matchers.js';
import type { SegmentSearch, SegmentSearchType } from './SegmentSearch.js';
import { SnapshotQuery } from './SnapshotQuery.js';
import { SortingCollector } from './SortingCollector.js';
import { TermFinder } from './TermFinder.js';
import { type ScoredDocument, TopHitsCollector } from './TopHitsCollector.js';
import { formsContaining, formsNear, formsStartingWith, hasForm } from './vocabulary.js';

/** The search seam over the segments of one snapshot. */
export class EmbeddedIndex implements SearchIndex {
  readonly languages: readonly string[];
  readonly generation: object = this;
  private readonly corpus: Corpus;
  private readonly finder: TermFinder;
  /** A fetch mostly follows its own retrieval, and then finds the postings still open. */
  private opened?: SnapshotQuery;

  constructor(
    snapshot: IndexSnapshot,
    weights: Weights,
    private readonly searchType: SegmentSearchType,
    cacheBytes: number,
  ) {
    this.corpus = new Corpus(snapshot, weights, cacheBytes);
    this.finder = new TermFinder(this.corpus);
    const tags = snapshot.segments.flatMap((segment) => segment.languageNames);
    this.languages = [...new Set(tags.map((tag) => tag.split('-', 1)[0]))];
  }

  size(seesPrivate: boolean): Promise<{ pages: number; hosts: number }> {
    return Promise.resolve(this.corpus.size(seesPrivate));
  }

  retrieve(request: RetrievalRequest): Promise<Retrieval> {
    const { corpus } = this;
    const { budget, limit, countUpTo, groupsByHost, sortBy } = request;
    const opened = (this.opened = new SnapshotQuery(corpus, this.finder, request.query, request));
    const counts = new CountCollector(corpus, request);
    const topHits = sortBy ? new SortingCollector(corpus, request, sortBy) : new TopHitsCollector(corpus, request);
    const searches: SegmentSearch[] = [];
    for (const segment of corpus.segments) {
      if (budget.left <= 0 || (limit === 0 && !counts.isCounting)) break;
      const query = opened.in(segment);
      if (query.matcher === NOTHING) continue;
      const search = new this.searchType(query.terms, query.matcher, request);
      search.count(counts);
      if (limit === 0) continue;
      topHits.enter(segment);
      search.rank(() => query.scorer, topHits);
      searches.push(search);
    }
    const { isCounting, results, hosts } = counts;
    return Promise.resolve({
      candidates: this.candidatesOf(topHits.finish(), searches, counts),
      total: groupsByHost && hosts ? topHits.countHosts(hosts) : isCounting ? results : countUpTo,
      totalExact: isCounting && budget.left > 0,
      counts: request.countBy?.map((field) => counts.byValue(field)) ?? [],
      omissions: limit === 0 ? [] : opened.omissions(),
    });
  }

  fetch(ids: PageId[], request: FetchRequest): Promise<FetchedPage[]> {
    const { corpus } = this;
    const { query, budget } = request;
    const { left } = budget;
    budget.left = Infinity;
    const isOpen = this.opened?.query === query && this.opened.access.budget === budget;
    if (!isOpen) this.opened = new SnapshotQuery(corpus, this.finder, query, request);
    const pages = ids.map((id) => {
      const { segment, doc } = corpus.addressOf(id as number);
      return (this.opened as SnapshotQuery).in(segment).fetch(doc, request);
    });
    budget.left = left;
    return Promise.resolve(pages);
  }

  pagesWith(words: string[], { seesPrivate }: Access): Promise<number[]> {
    this.opened = undefined;
    this.corpus.startSearch();
    return Promise.resolve(words.map((word) => this.finder.loose(word).pages(seesPrivate)));
  }

  wordsStartingWith(prefix: string, limit: number, access: Access): Promise<KnownWord[]> {
    return this.visibleWords(formsStartingWith(this.corpus.segments, '', prefix, access.budget), limit, access);
  }

  wordsNear(form: string, edits: number, limit: number, access: Access): Promise<KnownWord[]> {
    const forms = edits === 0 ? [form] : formsNear(this.corpus.segments, form, edits, access.budget);
    return this.visibleWords(forms, limit, access);
  }

  wordsContaining(part: string, limit: number, access: Access): Promise<KnownWord[]> {
    return this.visibleWords(formsContaining(this.corpus.segments, part), limit, access);
  }

  countPages(matches: Match[], access: Access): Promise<number[]> {
    const { corpus, finder } = this;
    const count = (match: Match): number =>
      this.countByDictionary(match, access) ??
      estimatePages(new SnapshotQuery(corpus, finder, selection(match), access), corpus);
    return Promise.resolve(matches.map(count));
  }

  private countByDictionary(match: Match, { seesPrivate }: Access): number | undefined {
    const { corpus, finder } = this;
    this.opened = undefined;
    corpus.startSearch();
    if (match.kind === 'word') return finder.loose(match.word).pages(seesPrivate);
    if (match.kind !== 'phrase' || match.forms.length > 1 || match.field) return undefined;
    // Most forms that are asked for are guesses, which would only push real words out of the finder's memory.
    return hasForm(corpus.segments, match.forms[0]) ? finder.exact(match.forms[0]).pages(seesPrivate) : 0;
  }

  private candidatesOf(best: ScoredDocument[], searches: SegmentSearch[], counts: CountCollector): Candidate[] {
    const { corpus } = this;
    const groups = new Set<number>();
    for (const { duplicateGroup } of best) if (duplicateGroup !== 0) groups.add(duplicateGroup);
    if (groups.size > 0) for (const search of searches) search.countDuplicates(groups, counts);
    const languages = corpus.ordinals('language');
    return best.map(({ segment, doc, score, duplicateGroup }) => {
      const host = segment.hosts[doc];
      const date = segment.numbers('date')[doc];
      return {
        id: corpus.idOf(segment, doc),
        score,
        duplicateGroup: segment.links?.duplicateGroups?.[doc] ?? 0,
        groupMatches: duplicateGroup === 0 ? 1 : Math.max(1, counts.groupMatches[duplicateGroup]),
        host: segment.hostNames[host],
        hostResults: counts.hosts?.countOf(corpus.ordinals('host').of(segment)[host]) ?? 1,
        language: languages.names[languages.of(segment)[segment.languages[doc]]],
        role: (segment.keywords('role').firstOf(doc) || undefined) as PageRole | undefined,
        currency: segment.links?.signal('currency')?.[doc] ?? Currency.unversioned,
        date: Number.isNaN(date) ? undefined : date,
      };
    });
  }

  private visibleWords(forms: string[], limit: number, { seesPrivate }: Access): Promise<KnownWord[]> {
    const words: KnownWord[] = [];
    for (const form of forms) {
      this.opened = undefined;
      this.corpus.startSearch();
      const pages = this.finder.term(exactTerm(form)).pages(seesPrivate);
      if (pages > 0 && words.push({ form, pages }) === limit) break;
    }
    return Promise.resolve(words.sort((a, b) => b.pages - a.pages || compareText(a.form, b.form)));
  }
}
