import type { Servlet, Exchange } from '../../http/Servlet.js';

export class HomeServlet implements Servlet {
  readonly path = '/';
  readonly audience = 'anyone';

  serve({ http, links }: Exchange): void {
    http.redirect(links.to('/searchPage.html') + http.search);
  }
}
