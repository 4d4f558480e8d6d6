import type { Analytics, OperatorReports } from '../../../common/index.js';
import type { SearchResponse } from '../../../ranker/index.js';
import type { Searcher } from '../../config/dependencies.js';
import type { SearchQueue } from '../../http/SearchQueue.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';
import type { Hints } from '../../config/options.js';
import { CrawlWatch } from '../../observability/CrawlWatch.js';
import { countSearch } from '../../operating/countSearch.js';
import { COUNTED_FIELDS, filtersOf, type Menu, menuOf, sortMenu } from '../../presentation/filters.js';
import { publish } from '../../presentation/publishedResults.js';
import { resultsModel } from '../../presentation/resultsModel.js';
import { SearchState } from '../../presentation/SearchState.js';
import type { Views } from '../../presentation/Views.js';

/** Counting for the filters visits every match, so a larger index does it only when asked. */
const MAX_PAGES_FOR_FACETS = 100_000;
/** Each filter that is on takes a search of its own to count its other choices. */
const MAX_RECOUNTS = 6;

export class SearchPageServlet implements Servlet {
  readonly path = '/searchPage.html';
  readonly audience = 'searchers';
  private readonly crawl: CrawlWatch;

  constructor(
    private readonly searcher: Searcher,
    private readonly queue: SearchQueue,
    private readonly views: Views,
    private readonly hints: Hints,
    reports: OperatorReports,
    private readonly analytics?: Analytics,
  ) {
    this.crawl = new CrawlWatch(reports);
  }

  async serve(exchange: Exchange): Promise<void> {
    const { parameters, links, seesPrivate } = exchange;
    const state = new SearchState(parameters, links);
    const index = await this.searcher.state(seesPrivate);
    if (!index) return this.views.send(exchange, 'noIndex', { state, hints: this.hints });
    const model = { state, index, hints: this.hints, isGrowing: await this.crawl.isFindingPages() };
    if (state.fields.q.trim() === '') {
      const filters = filtersOf(state).filter(({ chosen }) => chosen);
      return this.views.send(exchange, 'home', { ...model, filters });
    }
    const facets = state.fields.facets ?? index.pages <= MAX_PAGES_FOR_FACETS;
    const counting = { facets, countBy: facets ? COUNTED_FIELDS : undefined, seesPrivate };
    const response = await this.queue.run(() =>
      this.searcher.search({ ...state.request(), ...counting, explain: true }),
    );
    countSearch(this.analytics, response, true);
    const menus = await this.menusFor(response, state, seesPrivate);
    this.views.send(exchange, 'results', { ...model, menus, ...resultsModel(publish(response, links), state) });
  }

  private async menusFor(response: SearchResponse, state: SearchState, seesPrivate: boolean): Promise<Menu[]> {
    const counting = { facets: true, countBy: COUNTED_FIELDS, seesPrivate, snippets: false, explain: false };
    const query = response.correction ?? response.query;
    const menus: (Menu | undefined)[] = [];
    let recounts = 0;
    for (const filter of filtersOf(state, response)) {
      let counts = response;
      if (filter.chosen && response.facets && ++recounts <= MAX_RECOUNTS) {
        const request = { ...state.request(filter.any.sets), ...counting, query, page: 1, size: 1, group: false };
        counts = await this.queue.run(() => this.searcher.search(request));
      }
      menus.push(menuOf(filter, counts, state));
    }
    const hasDates = Boolean(response.counts?.month.length) || response.results.some(({ date }) => date);
    if (state.fields.sort === 'date' || (hasDates && response.total > 1)) menus.push(sortMenu(state));
    return menus.filter((menu) => menu !== undefined);
  }
}
