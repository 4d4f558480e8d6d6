import type { AccessControl } from '../../access/AccessControl.js';
import { readForm } from '../../http/readBody.js';
import type { Exchange, Servlet } from '../../http/Servlet.js';

/** Leads to the empty search page, since the query that was open may itself be private. */
export class SignOutServlet implements Servlet {
  readonly path = '/signOut.html';
  readonly method = 'POST';
  readonly audience = 'anyone';

  constructor(private readonly access: AccessControl) {}

  async serve({ http, links }: Exchange): Promise<void> {
    this.access.signOut(http, await readForm(http), links);
    http.status = 303;
    http.redirect(links.to('/searchPage.html'));
  }
}
