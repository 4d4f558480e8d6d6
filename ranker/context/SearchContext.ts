import { foldCase, foldWord } from '../../common/index.js';
import { allOf } from '../query/itemMatches.js';
import { type ParsedQuery, parseQuery } from '../query/parseQuery.js';
import type { Relaxation, QueryPlanner } from '../query/QueryPlanner.js';
import type {
  Access,
  Hit,
  IndexQuery,
  IndexRequest,
  IndexResponse,
  Match,
  SearchIndex,
} from '../retrieval/SearchIndex.js';
import { QueryMarker } from '../snippets/QueryMarker.js';

export const STRICT: Relaxation = { isPartial: false, withBoilerplate: false };

const READ_PAGES = 5;

type Wants = Partial<Omit<IndexRequest, keyof Access | 'query' | 'limit' | 'countUpTo'>>;

/** A query that only selects pages. */
export function selection(match: Match, withBoilerplate = false): IndexQuery {
  return { match, words: [], neighbours: [], name: [], optional: [], isSentence: false, withBoilerplate };
}

/** All that one request asks of the index. Its questions share a snapshot, filters, rights and a budget. */
export class SearchContext {
  private readonly parsed = new Map<string, ParsedQuery>();

  constructor(
    readonly index: SearchIndex,
    readonly access: Access,
    private readonly planner: QueryPlanner,
    readonly filters: Match[],
  ) {}

  /** Each text is parsed once. The result must not be changed. */
  parse(text: string): ParsedQuery {
    let query = this.parsed.get(text);
    if (!query) this.parsed.set(text, (query = parseQuery(text)));
    return query;
  }

  /** Every request has the same fields in the same order, which keeps the code that reads them fast. */
  search(query: IndexQuery, limit: number, countUpTo: number, wants: Wants = {}): Promise<IndexResponse> {
    const { seesPrivate, budget } = this.access;
    const { offset = 0, groupsByHost, wantsFacets, wantsPassages, wantsExplanations } = wants;
    return this.index.search({
      seesPrivate,
      budget,
      query,
      offset,
      limit,
      countUpTo,
      groupsByHost,
      wantsFacets,
      wantsPassages,
      wantsExplanations,
    });
  }

  plan(query: ParsedQuery, relaxation: Relaxation): IndexQuery {
    const planned = this.planner.plan(query, relaxation);
    if (this.filters.length > 0) planned.match = allOf([planned.match, ...this.filters]);
    return planned;
  }

  /** How many results have all the words of a query, up to a limit. */
  count(text: string, limit: number): Promise<number> {
    return this.countQuery(this.plan(this.parse(text), STRICT), limit);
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

  async first(query: IndexQuery, wants?: Wants): Promise<Hit | undefined> {
    return (await this.search(query, 1, 0, wants)).hits[0];
  }

  /** The titles and best passages of the first few results, for what the index does not keep, such as punctuation. */
  async textsOf(query: IndexQuery): Promise<string[]> {
    const { hits } = await this.search(query, READ_PAGES, 0, { wantsPassages: true });
    return hits.map(({ title, passage }) => `${title}\n${passage?.text ?? ''}`);
  }

  /** A form as a page spells it, since the index keeps no accents. */
  async spellingOf(form: string): Promise<string> {
    const query = {
      ...selection({ kind: 'phrase', forms: [form] }),
      words: [{ word: form, weight: 1, kind: 'word' as const }],
    };
    const hit = await this.first(query, { wantsPassages: true });
    const text = hit ? `${hit.title}\n${hit.description}\n${hit.passage?.text ?? ''}` : '';
    const spellings = new QueryMarker(query)
      .marks(text, hit?.language ?? '')
      .map(({ start, end }) => text.slice(start, end));
    const spelling = spellings.find((each) => foldWord(each) === form);
    // The lower case of İ is an i with a second dot.
    return spelling === undefined ? form : foldCase(spelling).replaceAll('i\u0307', 'i');
  }

  async countQuery(query: IndexQuery, countUpTo: number): Promise<number> {
    return (await this.search(query, 0, countUpTo)).total;
  }
}
