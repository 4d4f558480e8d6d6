import type { Analytics } from '../../../common/index.js';
import { readForm } from '../../http/readBody.js';
import type { Exchange, Servlet } from '../../http/Servlet.js';

/** Hears from the search page that some result of a query was opened. It is not told which. */
export class OpenedServlet implements Servlet {
  readonly path = '/api/opened';
  readonly method = 'POST';
  readonly audience = 'searchers';

  constructor(private readonly analytics: Analytics) {}

  async serve({ http }: Exchange): Promise<void> {
    const query = (await readForm(http)).get('q') ?? '';
    if (http.get('sec-fetch-site') !== 'cross-site') this.analytics.count(query, { opened: 1 });
    http.status = 204;
  }
}
