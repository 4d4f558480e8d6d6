import { type DataFolder, DEFAULT_QUERY_BUDGET } from '../../common/index.js';
import { SearchContext, selection } from '../context/SearchContext.js';
import { FolderIndexSource, type FolderSourceOptions } from '../embedded/FolderIndexSource.js';
import {
  type CompletionRequest,
  MAX_PAGE_SIZE,
  type PageDates,
  type Scope,
  type SearchRequest,
  type SearchResponse,
  type SearchSettings,
} from '../pipeline/api.js';
import { datesOf } from '../pipeline/dates.js';
import { runSearch } from '../pipeline/runSearch.js';
import { optionName, writesOption } from '../query/options.js';
import { RuleFilters } from '../query/RuleFilters.js';
import { type OwnOperators, type ParsedQuery, parseQuery } from '../query/parseQuery.js';
import { keyOfUrl, Pins } from '../query/Pins.js';
import { isSentence } from '../query/queryLength.js';
import { QueryPlanner } from '../query/QueryPlanner.js';
import { Synonyms } from '../query/Synonyms.js';
import { NoIndexError } from '../retrieval/errors.js';
import { type IndexedPage, type IndexSource, MAX_RESULTS } from '../retrieval/SearchIndex.js';
import { RANKING_SIGNALS } from '../scoring/rankingSignals.js';
import { WEIGHTS, type Weights } from '../scoring/weights.js';
import { QueryMarker, type Range, rangesOf } from '../snippets/QueryMarker.js';
import { complete } from '../suggestions/complete.js';
import { copiesFilter, ownerFilters, ownerOperators, withoutMissingPages } from './pageFilters.js';
import { checkCountBy, checkMode, checkQuery, checkSort, checkWholeNumber, filtersOf } from './validation.js';
import { MeaningSearch } from '../meaning/MeaningSearch.js';
import type { QueryEncoder } from '../meaning/QueryEncoder.js';
import { FolderVectorSource } from '../../indexer/index.js';

/** With more hosts than this, results are grouped by host unless the request says otherwise. */
const FEW_HOSTS = 20;
const MAX_COMPLETIONS = 20;

export interface FolderSearchOptions extends FolderSourceOptions {
  /** Tests put their own in the model's place. */
  encoder?: QueryEncoder;
  /** Hears why search by meaning fails. */
  notify?: (notice: string) => void;
}

export interface IndexState {
  /** Of the pages that may be seen. */
  pages: number;
  hosts: number;
  /** The index is that of Dowser's own manual, as there is no other crawl yet. */
  isManual: boolean;
}

/**
 * Answers searches from the newest index. Methods throw RequestError for a bad request, NoIndexError before the
 * first index, and DamagedDataError rather than answer from damaged bytes.
 */
export class SearchService {
  private readonly planner: QueryPlanner;
  private readonly pins: Pins;
  private readonly rules: RuleFilters;
  private readonly operators: OwnOperators;
  private readonly siteNames: ReadonlyMap<string, string>;

  /** Searches a data folder, and picks up each new index without a restart. */
  static over(data: DataFolder, settings: SearchSettings = {}, options: FolderSearchOptions = {}): SearchService {
    const meaning = new MeaningSearch(
      new FolderVectorSource(data, options.checkIntervalMs),
      options.encoder,
      options.notify,
    );
    return new SearchService(new FolderIndexSource(data, options), settings, options.weights, meaning);
  }

  constructor(
    private readonly source: IndexSource,
    private readonly settings: SearchSettings = {},
    private readonly weights: Weights = WEIGHTS,
    private readonly meaning?: MeaningSearch,
  ) {
    this.planner = new QueryPlanner(new Synonyms(settings.synonyms), weights.query);
    this.pins = new Pins(settings.pins);
    this.rules = new RuleFilters(settings.rules);
    this.operators = ownerOperators(settings.fieldNames ?? [], this.rules);
    this.siteNames = new Map(Object.entries(settings.siteNames ?? {}));
  }

  /** Undefined before the first index. */
  async state(seesPrivate = false): Promise<IndexState | undefined> {
    const lease = await this.source.acquire();
    try {
      return lease && { ...(await lease.index.size(seesPrivate)), isManual: lease.isManual };
    } finally {
      lease?.release();
    }
  }

  async search(request: SearchRequest): Promise<SearchResponse> {
    const startedAt = performance.now();
    const { query, page = 1, size = 10, correct = true, snippets = true, explain, facets, countBy } = request;
    checkQuery(query);
    checkWholeNumber('size', size, MAX_PAGE_SIZE);
    checkWholeNumber('page', page, Math.ceil(MAX_RESULTS / size));
    checkCountBy(countBy);
    checkSort(request.sort);
    checkMode(request.mode);
    const { copiesOf } = request;
    const fold = !copiesOf && request.fold !== false;
    return this.withContext({ ...request, fold }, async (context, isManual) => {
      if (copiesOf) context.filters.push(await copiesFilter(copiesOf, context));
      if (fold) context.filters.push(...withoutMissingPages(query, this.rules));
      const group = request.group ?? (fold && (await groupsByDefault(context, query)));
      const response = await runSearch({
        request: {
          query,
          page,
          size,
          group,
          fold,
          correct,
          snippets,
          explain,
          facets,
          countBy,
          sort: request.sort,
          mode: request.mode,
        },
        context,
        pins: this.pins,
        rules: this.rules,
        siteNames: this.siteNames,
        weights: this.weights,
        signals: RANKING_SIGNALS,
        meaning: this.meaning,
      });
      return Object.assign(response, { tookMs: Math.round((performance.now() - startedAt) * 100) / 100, isManual });
    });
  }

  /** Whole queries that finish the last word of what was typed. Each finds something. */
  async complete(request: CompletionRequest): Promise<string[]> {
    const { query, size = 8 } = request;
    checkQuery(query);
    checkWholeNumber('size', size, MAX_COMPLETIONS);
    return this.withContext(request, (context) => {
      context.filters.push(...withoutMissingPages(query, this.rules));
      return complete(context, query, size);
    });
  }

  /** The indexed page at a URL, or the one that the URL redirects to or is a copy of. */
  page(url: string, seesPrivate = false): Promise<(IndexedPage & PageDates & { isManual: boolean }) | undefined> {
    return this.withContext({ seesPrivate }, async (context, isManual) => {
      const key = keyOfUrl(url);
      const hit =
        key === undefined ? undefined : (await context.bestPages(selection({ kind: 'page', key }), 1)).at(0)?.page;
      // Whether an alias was fetched with a login is not recorded, so where any page was, visitors may not follow one.
      const hidesAliases = (await context.index.size(true)).pages > (await context.index.size(seesPrivate)).pages;
      if (hit && hidesAliases && keyOfUrl(hit.url) !== key) return undefined;
      if (!hit) return undefined;
      return { ...hit, ...datesOf(hit), isManual };
    });
  }

  /** A function that gives the ranges that a query matches in any text of a page in this language. It needs no index. */
  highlighter(query: string, language = ''): (text: string) => Range[] {
    checkQuery(query);
    const markerFor = (parsed: ParsedQuery): QueryMarker =>
      new QueryMarker(this.planner.plan(parsed, { isPartial: isSentence(parsed), withBoilerplate: false }));
    const parsed = parseQuery(query);
    const marker = markerFor(parsed);
    const names = parsed.excluded.flatMap((item) => optionName(item) ?? []);
    // Here the text itself is the evidence that a hyphen starts an option.
    const withOptions = markerFor(parseQuery(query, () => true));
    return (text) =>
      rangesOf((names.some((name) => writesOption(text, name)) ? withOptions : marker).marks(text, language));
  }

  close(): void {
    this.source.close();
    this.meaning?.close();
  }

  private async withContext<Answer>(
    scope: Scope & Pick<SearchRequest, 'fold'>,
    ask: (context: SearchContext, isManual: boolean) => Promise<Answer>,
  ): Promise<Answer> {
    const filters = [...filtersOf(scope), ...ownerFilters(scope, this.rules)];
    const budget = { left: scope.budget ?? this.settings.queryBudget ?? DEFAULT_QUERY_BUDGET };
    const lease = await this.source.acquire();
    if (!lease) throw new NoIndexError('There is no index yet. Run crawl, then index.');
    try {
      const reading = { collapses: scope.fold, operators: this.operators };
      const access = { seesPrivate: scope.seesPrivate ?? false, budget };
      return await ask(new SearchContext(lease.index, access, this.planner, filters, reading), lease.isManual);
    } finally {
      lease.release();
    }
  }
}

async function groupsByDefault(context: SearchContext, query: string): Promise<boolean> {
  const { index, access, filters } = context;
  if ((await index.size(access.seesPrivate)).hosts <= FEW_HOSTS) return false;
  const named = context.parse(query).clauses.flatMap((clause) => clause.map(({ filter }) => filter));
  return ![...filters, ...named].some((filter) => filter?.kind === 'site');
}
