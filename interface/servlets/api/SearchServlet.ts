import type { Analytics } from '../../../common/index.js';
import type { Searcher } from '../../config/dependencies.js';
import type { SearchQueue } from '../../http/SearchQueue.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';
import { countSearch } from '../../operating/countSearch.js';
import { publish } from '../../presentation/publishedResults.js';
import { SearchState } from '../../presentation/SearchState.js';

export class SearchServlet implements Servlet {
  readonly path = '/api/search';
  readonly audience = 'searchers';
  readonly isCrossOrigin = true;

  constructor(
    private readonly searcher: Searcher,
    private readonly queue: SearchQueue,
    private readonly analytics?: Analytics,
  ) {}

  async serve({ http, parameters, links, seesPrivate }: Exchange): Promise<void> {
    const query = parameters.requiredText('q');
    const request = { ...new SearchState(parameters, links).request(), query, seesPrivate };
    const response = await this.queue.run(() => this.searcher.search(request));
    if (parameters.flag('count') ?? true) countSearch(this.analytics, response);
    http.body = publish(response, links);
  }
}
