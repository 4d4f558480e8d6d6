import type { AccessControl } from '../../access/AccessControl.js';
import { ownPage } from '../../http/ownPage.js';
import { readForm } from '../../http/readBody.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';

const MAX_FORM_BYTES = 2048;

/** Takes the token from a form, which keeps it out of addresses and so out of a proxy's log. */
export class SignInServlet implements Servlet {
  readonly path = '/signIn.html';
  readonly method = 'POST';
  readonly audience = 'anyone';

  constructor(private readonly access: AccessControl) {}

  async serve({ http, parameters, links }: Exchange): Promise<void> {
    const form = await readForm(http, MAX_FORM_BYTES);
    this.access.signIn(http, form.get('token')?.trim() ?? '', links);
    http.status = 303;
    http.redirect(links.to(ownPage(parameters.text('next'), '/searchPage.html')));
  }
}
