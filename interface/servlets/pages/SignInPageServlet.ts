import type { Servlet, Exchange } from '../../http/Servlet.js';
import type { Views } from '../../presentation/Views.js';

/** For those who can search already, and have a token that shows the private pages too. */
export class SignInPageServlet implements Servlet {
  readonly path = '/signIn.html';
  readonly audience = 'anyone';

  constructor(private readonly views: Views) {}

  serve(exchange: Exchange): void {
    const message = 'With a token from the owner, your searches include private pages.';
    this.views.send(exchange, 'signIn', { heading: 'Sign in', message, next: exchange.parameters.text('next') });
  }
}
