import { MAX_QUERY_LENGTH } from '../../../ranker/index.js';
import type { Archive } from '../../cache/Archive.js';
import type { CopyBuilder } from '../../cache/CopyBuilder.js';
import { badParameter } from '../../http/HttpError.js';
import type { SearchQueue } from '../../http/SearchQueue.js';
import { sandboxPolicy } from '../../http/securityHeaders.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';
import type { Views } from '../../presentation/Views.js';

export class CachedPageServlet implements Servlet {
  readonly path = '/cached.html';
  readonly audience = 'searchers';

  constructor(
    private readonly archive: Archive,
    private readonly builder: CopyBuilder,
    private readonly queue: SearchQueue,
    private readonly views: Views,
  ) {}

  async serve(exchange: Exchange): Promise<void> {
    const query = exchange.parameters.text('q') ?? '';
    if (query.length > MAX_QUERY_LENGTH) throw badParameter('q', `has more than ${MAX_QUERY_LENGTH} characters`);
    const archived = await this.queue.run(() => this.archive.open(exchange));
    const copy = await this.builder.build(archived, query);
    this.views.send(exchange, 'cached', { page: archived.page, copy, query });
    exchange.http.set('Content-Security-Policy', sandboxPolicy(exchange.links.origin));
    // Browsers refuse to open a sandboxed page that has an opener policy.
    exchange.http.remove('Cross-Origin-Opener-Policy');
  }
}
