import type { Servlet, Exchange } from '../../http/Servlet.js';
import { SearchState } from '../../presentation/SearchState.js';
import type { Views } from '../../presentation/Views.js';

export class HelpServlet implements Servlet {
  readonly path = '/help.html';
  readonly audience = 'searchers';

  constructor(private readonly views: Views) {}

  serve(exchange: Exchange): void {
    this.views.send(exchange, 'help', { state: new SearchState(exchange.parameters, exchange.links) });
  }
}
