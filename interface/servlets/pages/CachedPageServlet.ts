import { MAX_QUERY_LENGTH } from '../../../ranker/index.js';
import type { Archive, ArchivedPage } from '../../cache/Archive.js';
import type { CopyBuilder } from '../../cache/CopyBuilder.js';
import type { Searcher } from '../../config/dependencies.js';
import { badParameter } from '../../http/HttpError.js';
import type { SearchQueue } from '../../http/SearchQueue.js';
import { sandboxPolicy } from '../../http/securityHeaders.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';
import { SearchState } from '../../presentation/SearchState.js';
import type { Views } from '../../presentation/Views.js';

export class CachedPageServlet implements Servlet {
  readonly path = '/cached.html';
  readonly audience = 'searchers';

  constructor(
    private readonly searcher: Searcher,
    private readonly archive: Archive,
    private readonly builder: CopyBuilder,
    private readonly queue: SearchQueue,
    private readonly views: Views,
  ) {}

  async serve(exchange: Exchange): Promise<void> {
    const state = new SearchState(exchange.parameters, exchange.links);
    const query = exchange.parameters.text('correction') ?? state.fields.q;
    if (query.length > MAX_QUERY_LENGTH) throw badParameter('q', `has more than ${MAX_QUERY_LENGTH} characters`);
    const archived = await this.queue.run(() => this.archive.open(exchange));
    const passage = query.trim() && (await this.queue.run(() => this.passageOf(archived, query, exchange)));
    const copy = await this.builder.build(archived, query, passage);
    this.views.send(exchange, 'cached', { page: archived.page, copy, state });
    exchange.http.set('Content-Security-Policy', sandboxPolicy(exchange.links.origin));
    // Browsers refuse to open a sandboxed page that has an opener policy.
    exchange.http.remove('Cross-Origin-Opener-Policy');
  }

  /** The page's snippet, from its first match on. It is made again, so that no text of a page is in an address. */
  private async passageOf({ record }: ArchivedPage, query: string, { seesPrivate }: Exchange): Promise<string> {
    const { results } = await this.searcher.search({
      query,
      url: record.header.url,
      size: 1,
      correct: false,
      seesPrivate,
    });
    const result = results.at(0);
    return result?.snippet.slice(result.highlights.at(0)?.[0]).split(' … ', 1)[0] ?? '';
  }
}
