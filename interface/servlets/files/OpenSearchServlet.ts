import type { Servlet, Exchange } from '../../http/Servlet.js';
import type { Views } from '../../presentation/Views.js';

/** Lets a browser add this search. Browsers fetch it without cookies, and it tells only the name. */
export class OpenSearchServlet implements Servlet {
  readonly path = '/opensearch.xml';
  readonly audience = 'anyone';

  constructor(private readonly views: Views) {}

  serve(exchange: Exchange): void {
    this.views.send(exchange, 'openSearch', {}, 'application/opensearchdescription+xml; charset=utf-8');
  }
}
