import type { Searcher } from '../../config/dependencies.js';
import { badParameter } from '../../http/HttpError.js';
import type { SearchQueue } from '../../http/SearchQueue.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';

export class CompletionServlet implements Servlet {
  readonly path = '/api/complete';
  readonly audience = 'searchers';
  readonly isCrossOrigin = true;

  constructor(
    private readonly searcher: Searcher,
    private readonly queue: SearchQueue,
  ) {}

  async serve({ http, parameters, seesPrivate }: Exchange): Promise<void> {
    const query = parameters.requiredText('q');
    const format = parameters.text('format') ?? 'json';
    if (format !== 'json' && format !== 'opensearch') throw badParameter('format', 'must be json or opensearch');
    const scope = { site: parameters.text('site'), language: parameters.text('lang'), seesPrivate };
    const request = { query, size: parameters.wholeNumber('size'), ...scope };
    const completions = await this.queue.run(() => this.searcher.complete(request));
    http.body = format === 'json' ? { query, completions } : [query, completions];
    if (format === 'opensearch') http.type = 'application/x-suggestions+json';
  }
}
