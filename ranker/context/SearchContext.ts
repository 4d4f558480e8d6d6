import { foldCase, foldWord } from '../../common/index.js';
import { allOf } from '../query/itemMatches.js';
import { optionName } from '../query/options.js';
import { type OwnOperators, type ParsedQuery, parseQuery, type QueryParts } from '../query/parseQuery.js';
import type { QueryPlanner, Relaxation } from '../query/QueryPlanner.js';
import type { FetchedPage } from '../retrieval/FetchedPage.js';
import type {
  Access,
  Candidate,
  FetchRequest,
  IndexQuery,
  Match,
  PageId,
  Retrieval,
  RetrievalRequest,
  SearchIndex,
} from '../retrieval/SearchIndex.js';
import { bestPassage } from '../snippets/bestPassage.js';
import { QueryMarker } from '../snippets/QueryMarker.js';

const STRICT: Relaxation = { isPartial: false, withBoilerplate: false };

const READ_PAGES = 5;

/** A query that only selects pages. */
export function selection(match: Match, withBoilerplate = false): IndexQuery {
  return { match, words: [], neighbours: [], name: [], optional: [], isSentence: false, withBoilerplate };
}

/** All that one request asks of the index. Its questions share a snapshot, filters, rights and a budget. */
export class SearchContext {
  private readonly parsed = new Map<string, ParsedQuery>();
  private readonly varied = new Map<string, ParsedQuery>();
  private readonly options = new Set<string | undefined>();
  private readonly fetched = new Map<IndexQuery, Map<PageId, FetchedPage | undefined>>();

  constructor(
    readonly index: SearchIndex,
    readonly access: Access,
    private readonly planner: QueryPlanner,
    readonly filters: Match[],
    private readonly reading: { collapses?: boolean; operators?: OwnOperators } = {},
  ) {}

  get isSpent(): boolean {
    return this.access.budget.left <= 0;
  }

  /** Each text is parsed once. The result must not be changed. */
  parse(text: string): ParsedQuery {
    return this.varied.get(text) ?? this.parseAsTyped(text);
  }

  /** From now on, the text is read as this query, whose words have their variants. */
  readAs(text: string, query: ParsedQuery): void {
    this.varied.set(text, query);
  }

  parseAsTyped(text: string): ParsedQuery {
    let query = this.parsed.get(text);
    if (!query)
      this.parsed.set(
        text,
        (query = parseQuery(text, (item) => this.options.has(optionName(item)), this.reading.operators)),
      );
    return query;
  }

  /** From now on, a hyphen before this name excludes nothing, in a respelled query too. */
  readAsOption(name: string): void {
    this.options.add(name);
    this.parsed.clear();
  }

  /** Every request has the same fields in the same order, which keeps the code that reads them fast. */
  retrieve(
    query: IndexQuery,
    limit: number,
    countUpTo: number,
    options: Pick<RetrievalRequest, 'groupsByHost' | 'collapses' | 'countBy' | 'sortBy' | 'leastScore'> = {},
  ): Promise<Retrieval> {
    const { seesPrivate, budget } = this.access;
    const { groupsByHost, collapses = this.reading.collapses ?? true, countBy, sortBy, leastScore } = options;
    return this.index.retrieve({
      seesPrivate,
      budget,
      query,
      limit,
      countUpTo,
      groupsByHost,
      collapses,
      countBy,
      sortBy,
      leastScore,
    });
  }

  /** What rescoring has fetched for a query is not fetched again for its snippets. */
  async fetch(
    candidates: Candidate[],
    query: IndexQuery,
    { wantsText, wantsScores }: Pick<FetchRequest, 'wantsText' | 'wantsScores'>,
  ): Promise<(FetchedPage | undefined)[]> {
    const { seesPrivate, budget } = this.access;
    const pages = this.fetched.get(query) ?? new Map<PageId, FetchedPage | undefined>();
    this.fetched.set(query, pages);
    const isKnown = (page?: FetchedPage): unknown => page && (page.text || !wantsText) && (page.scores || !wantsScores);
    const ids = candidates.map(({ id }) => id).filter((id) => !isKnown(pages.get(id)));
    const found =
      ids.length > 0 ? await this.index.fetch(ids, { seesPrivate, budget, query, wantsText, wantsScores }) : [];
    found.forEach((page, at) => pages.set(ids[at], page));
    return candidates.map(({ id }) => pages.get(id));
  }

  async bestPages(query: IndexQuery, limit: number, wantsText = false): Promise<FetchedPage[]> {
    const { candidates } = await this.retrieve(query, limit, 0);
    return (await this.fetch(candidates, query, { wantsText })).filter((page) => page !== undefined);
  }

  plan(query: QueryParts, relaxation: Relaxation): IndexQuery {
    const planned = this.planner.plan(query, relaxation);
    if (this.filters.length > 0) planned.match = allOf([planned.match, ...this.filters]);
    return planned;
  }

  /** How many results have all the words of a query as they are typed, up to a limit. */
  count(text: string, limit: number): Promise<number> {
    return this.countQuery(this.plan(this.parseAsTyped(text), STRICT), limit);
  }

  /** Unlike `count`, this and the methods below look past the filters. */
  countMatches(match: Match, limit: number): Promise<number> {
    return this.countQuery(selection(match), limit);
  }

  async has(match: Match): Promise<boolean> {
    return (await this.countMatches(match, 1)) > 0;
  }

  /** Whether any page has the word in any form, if only in its boilerplate. */
  async knows(word: string): Promise<boolean> {
    const query = this.planner.plan(parseQuery(word), { isPartial: false, withBoilerplate: true });
    return (await this.countQuery(query, 1)) > 0;
  }

  /** The titles and best passages of the first few results, for what the index does not keep, such as punctuation. */
  async textsOf(query: IndexQuery): Promise<string[]> {
    const marker = new QueryMarker(query);
    const pages = await this.bestPages(query, READ_PAGES, true);
    return pages.map((fetched) => `${fetched.page.title}\n${passageOf(fetched, marker)}`);
  }

  /** A form as a page spells it, since the index keeps no accents. */
  async spellingOf(form: string): Promise<string> {
    const query = {
      ...selection({ kind: 'phrase', forms: [form] }),
      words: [{ word: form, weight: 1, kind: 'word' as const }],
    };
    const marker = new QueryMarker(query);
    const best = (await this.bestPages(query, 1, true)).at(0);
    const text = best ? `${best.page.title}\n${best.page.description}\n${passageOf(best, marker)}` : '';
    const spellings = marker.marks(text, best?.page.language ?? '').map(({ start, end }) => text.slice(start, end));
    const spelling = spellings.find((each) => foldWord(each) === form);
    // The lower case of İ is an i with a second dot.
    return spelling === undefined ? form : foldCase(spelling).replaceAll('i\u0307', 'i');
  }

  async countQuery(query: IndexQuery, countUpTo: number): Promise<number> {
    return (await this.retrieve(query, 0, countUpTo)).total;
  }
}

function passageOf({ page, text }: FetchedPage, marker: QueryMarker): string {
  return (text && bestPassage(text, page, marker))?.text ?? '';
}
