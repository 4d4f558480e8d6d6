import type { Servlet, Visit } from '../../http/Servlet.js';
import type { Views } from '../../presentation/Views.js';

export class HelpServlet implements Servlet {
  readonly path = '/help.html';
  readonly audience = 'searchers';

  constructor(private readonly views: Views) {}

  serve(visit: Visit): void {
    this.views.send(visit, 'help', {});
  }
}
