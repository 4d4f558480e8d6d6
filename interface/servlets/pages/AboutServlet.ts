import type { Searcher } from '../../config/dependencies.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';
import { SearchState } from '../../presentation/SearchState.js';
import type { Views } from '../../presentation/Views.js';

/** For visitors. The manual is for owners. */
export class AboutServlet implements Servlet {
  readonly path = '/about.html';
  readonly audience = 'searchers';

  constructor(
    private readonly searcher: Searcher,
    private readonly views: Views,
  ) {}

  async serve(exchange: Exchange): Promise<void> {
    const state = new SearchState(exchange.parameters, exchange.links);
    this.views.send(exchange, 'about', { state, index: await this.searcher.state(exchange.seesPrivate) });
  }
}
