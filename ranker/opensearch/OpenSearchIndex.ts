import { exactTerm } from '../../common/index.js';
import { Chunks, type IndexedPage, readHead, signalValues, type StoredText } from '../../indexer/index.js';
import type { FetchedPage, PageText } from '../retrieval/FetchedPage.js';
import type {
  Access,
  FetchRequest,
  IndexQuery,
  KnownWord,
  Match,
  PageId,
  Retrieval,
  RetrievalRequest,
  SearchIndex,
} from '../retrieval/SearchIndex.js';
import { MatchTranslator } from './MatchTranslator.js';
import { OpenSearchRetrieval } from './OpenSearchRetrieval.js';
import { type OpenSearchSession, valueOf } from './OpenSearchSession.js';
import { planScore } from './planScore.js';
import { countLeaves, MOST_LEAVES, type Query } from './queries.js';
import { ScoreQuery } from './ScoreQuery.js';
import type { Statistics } from './Statistics.js';
import { TextOccurrences } from './TextOccurrences.js';
import { wordsContaining, wordsNear, wordsStartingWith } from './vocabulary.js';

/** The search seam over a cluster's index. While OpenSearch is down, its methods throw ServiceError. */
export class OpenSearchIndex implements SearchIndex {
  /** A score is explained by the very clauses that made it. */
  private readonly scoreQueries = new WeakMap<IndexQuery, ScoreQuery>();

  constructor(
    private readonly openSession: (access: Access) => OpenSearchSession,
    private readonly statistics: Statistics,
  ) {}

  get languages(): readonly string[] {
    return this.statistics.languages;
  }

  get generation(): object {
    return this.statistics;
  }

  size(seesPrivate: boolean): Promise<{ pages: number; hosts: number }> {
    return Promise.resolve(seesPrivate ? this.statistics.all : this.statistics.open);
  }

  async retrieve(request: RetrievalRequest): Promise<Retrieval> {
    const { query, budget, countBy = [] } = request;
    if (budget.left <= 0) {
      const counts = countBy.map(() => new Map<string, number>());
      return { candidates: [], total: 0, totalExact: false, counts, omissions: [] };
    }
    const session = this.openSession(request);
    const filter = session.visible(await this.translate(session, query, query.match));
    return new OpenSearchRetrieval(session, request, filter).run(() => this.scoreQuery(session, query, filter));
  }

  async fetch(ids: PageId[], request: FetchRequest): Promise<(FetchedPage | undefined)[]> {
    const { query, seesPrivate, wantsText, wantsScores } = request;
    if (ids.length === 0) return [];
    const session = this.openSession({ seesPrivate, budget: { left: Infinity } });
    const wanted = ids as string[];
    const [{ hits }, missingWords] = await Promise.all([
      session.send({
        query: session.visible({ ids: { values: wanted } }),
        size: wanted.length,
        stored_fields: wantsText ? ['head', 'stored'] : ['head'],
      }),
      this.missingWords(session, query, wanted),
    ]);
    const found = hits.hits.map((hit) => {
      const { standing: pageRank, signals, ...page } = readHead(valueOf(hit, 'head') as string);
      return { id: hit._id, pageRank, page, signals: signalValues((name) => signals?.[name]) };
    });
    const score =
      wantsScores || (wantsText && query.words.length > 0)
        ? (this.scoreQueries.get(query) ?? (await this.scoreQuery(session, query, {})))
        : undefined;
    const scores = wantsScores ? await score?.clauseScores(session, found) : undefined;
    const finder = wantsText ? new TextOccurrences(query) : undefined;
    return wanted.map((id, place) => {
      const at = found.findIndex((each) => each.id === id);
      if (at < 0) return undefined;
      return {
        page: found[at].page,
        type: found[at].page.fields.keywords.type?.[0],
        signals: found[at].signals,
        missingWords: missingWords[place],
        pageRank: found[at].pageRank,
        text:
          finder &&
          textOf(
            JSON.parse(valueOf(hits.hits[at], 'stored') as string) as StoredText,
            found[at].page,
            finder,
            score?.idfs ?? [],
          ),
        scores: scores?.[at],
      };
    });
  }

  pagesWith(words: string[], access: Access): Promise<number[]> {
    const filters = words.map((word) => this.statistics.termFields.anyTerm(this.statistics.looseTerms(word), ['text']));
    return this.statistics.countPages(this.openSession(access), filters);
  }

  wordsStartingWith(prefix: string, limit: number, access: Access): Promise<KnownWord[]> {
    return wordsStartingWith(this.openSession(access), this.statistics, prefix, limit);
  }

  wordsNear(form: string, edits: number, limit: number, access: Access): Promise<KnownWord[]> {
    return wordsNear(this.openSession(access), this.statistics, form, edits, limit);
  }

  wordsContaining(part: string, limit: number, access: Access): Promise<KnownWord[]> {
    return wordsContaining(this.openSession(access), this.statistics, part, limit);
  }

  async countPages(matches: Match[], access: Access): Promise<number[]> {
    const session = this.openSession(access);
    const translator = new MatchTranslator(session.index, this.statistics, false);
    const { termFields } = this.statistics;
    const filterOf = async (match: Match): Promise<Query> => {
      if (match.kind === 'word') return termFields.anyTerm(this.statistics.looseTerms(match.word), ['text']);
      const isForm = match.kind === 'phrase' && match.forms.length === 1 && !match.field;
      return isForm ? termFields.anyTerm([exactTerm(match.forms[0])], ['text']) : translator.translate(match);
    };
    return this.statistics.countPages(session, await Promise.all(matches.map(filterOf)));
  }

  private translate(session: OpenSearchSession, { withBoilerplate }: IndexQuery, match: Match): Promise<Query> {
    return new MatchTranslator(session.index, this.statistics, withBoilerplate).translate(match);
  }

  private async scoreQuery(session: OpenSearchSession, query: IndexQuery, filter: Query): Promise<ScoreQuery> {
    const plan = await planScore(session, this.statistics, query);
    const score = new ScoreQuery(plan, this.statistics.termFields, MOST_LEAVES - countLeaves(filter));
    this.scoreQueries.set(query, score);
    return score;
  }

  private async missingWords(session: OpenSearchSession, query: IndexQuery, ids: string[]): Promise<string[][]> {
    const { optional } = query;
    const parts = await Promise.all(
      optional.map(async ({ match }, at) => ({
        bool: { filter: await this.translate(session, query, match), _name: String(at) },
      })),
    );
    const had = ids.map(() => new Set<string>());
    while (parts.length > 0) {
      let leaves = 0;
      const fitting = parts.filter((part) => (leaves += countLeaves(part)) <= MOST_LEAVES).length;
      const matched = await session.scoreNamed(ids, parts.splice(0, Math.max(fitting, 1)));
      ids.forEach((id, page) => Object.keys(matched.get(id) ?? {}).forEach((name) => had[page].add(name)));
    }
    return had.map((names) => optional.filter((_, at) => !names.has(String(at))).map(({ label }) => label));
  }
}

function textOf(stored: StoredText, page: IndexedPage, finder: TextOccurrences, idfs: number[]): PageText {
  const { content, boilerplate } = stored;
  const chunks = stored.chunks ? new Chunks(stored.chunks) : Chunks.ofParts(content.map(({ text }) => text.length));
  return {
    length: content.length,
    passage: (number) => content[number],
    boilerplate: () => boilerplate,
    chunks,
    occurrences: finder.find(content, chunks, page),
    idfs,
  };
}
