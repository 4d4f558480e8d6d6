import type { Servlet, Visit } from '../../http/Servlet.js';

export class HomeServlet implements Servlet {
  readonly path = '/';
  readonly audience = 'anyone';

  serve({ http, links }: Visit): void {
    http.redirect(links.to('/searchPage.html') + http.search);
  }
}
