import type { Analytics } from '../../../common/index.js';
import type { Exchange, Servlet } from '../../http/Servlet.js';
import { inPlainWords } from '../../operating/inPlainWords.js';
import type { Views } from '../../presentation/Views.js';

/** What people looked for, and missed. Without `analytics`, it says how to turn that on. */
export class QueriesPageServlet implements Servlet {
  readonly path = '/queries.html';
  readonly audience = 'operator';

  constructor(
    private readonly analytics: Analytics | undefined,
    private readonly views: Views,
  ) {}

  async serve(exchange: Exchange): Promise<void> {
    this.views.send(exchange, 'queries', { report: this.analytics && (await inPlainWords(this.analytics.report())) });
  }
}
