import type { Exchange, Servlet } from '../../http/Servlet.js';
import { inPlainWords } from '../../operating/inPlainWords.js';

/** One of the operator's reports, as JSON. */
export class ReportServlet implements Servlet {
  readonly audience = 'operator';

  constructor(
    readonly path: string,
    private readonly report: (exchange: Exchange) => Promise<object>,
  ) {}

  async serve(exchange: Exchange): Promise<void> {
    exchange.http.body = await inPlainWords(this.report(exchange));
  }
}
