import type { Servlet, Visit } from '../../http/Servlet.js';
import type { Views } from '../../presentation/Views.js';

/** For those who can search already, and have a token that shows the private pages too. */
export class SignInPageServlet implements Servlet {
  readonly path = '/signIn.html';
  readonly audience = 'anyone';

  constructor(private readonly views: Views) {}

  serve(visit: Visit): void {
    const message = 'With a token from the owner, your searches include private pages.';
    this.views.send(visit, 'signIn', { heading: 'Sign in', message, next: visit.parameters.text('next') });
  }
}
