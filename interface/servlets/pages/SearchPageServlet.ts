import type { Analytics } from '../../../common/index.js';
import type { Searcher } from '../../config/dependencies.js';
import type { SearchQueue } from '../../http/SearchQueue.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';
import type { Hints } from '../../config/options.js';
import { countSearch } from '../../operating/countSearch.js';
import { publish } from '../../presentation/publishedResults.js';
import { resultsModel } from '../../presentation/resultsModel.js';
import { SearchState } from '../../presentation/SearchState.js';
import type { Views } from '../../presentation/Views.js';

/** Counting by site and language visits every match, so a larger index does it only when asked. */
const MAX_PAGES_FOR_FACETS = 100_000;

export class SearchPageServlet implements Servlet {
  readonly path = '/searchPage.html';
  readonly audience = 'searchers';

  constructor(
    private readonly searcher: Searcher,
    private readonly queue: SearchQueue,
    private readonly views: Views,
    private readonly hints: Hints,
    private readonly analytics?: Analytics,
  ) {}

  async serve(exchange: Exchange): Promise<void> {
    const { parameters, links, seesPrivate } = exchange;
    const state = new SearchState(parameters, links);
    const index = await this.searcher.state(seesPrivate);
    const model = { state, index, hints: this.hints };
    if (!index) return this.views.send(exchange, 'noIndex', model);
    if (state.fields.q.trim() === '') return this.views.send(exchange, 'home', model);
    const facets = state.fields.facets ?? index.pages <= MAX_PAGES_FOR_FACETS;
    const request = { ...state.request(), facets, explain: true, seesPrivate };
    const response = await this.queue.run(() => this.searcher.search(request));
    countSearch(this.analytics, response, true);
    this.views.send(exchange, 'results', { ...model, ...resultsModel(publish(response, links), state) });
  }
}
