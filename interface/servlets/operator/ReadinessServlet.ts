import { NoIndexError } from '../../../ranker/index.js';
import type { Searcher } from '../../config/dependencies.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';

/** There is an index, and it can be read. */
export class ReadinessServlet implements Servlet {
  readonly path = '/ready';
  readonly audience = 'anyone';

  constructor(private readonly searcher: Searcher) {}

  async serve({ http }: Exchange): Promise<void> {
    if (!(await this.searcher.state())) throw new NoIndexError('There is no index yet. Run crawl, then index.');
    http.body = { status: 'ok' };
  }
}
