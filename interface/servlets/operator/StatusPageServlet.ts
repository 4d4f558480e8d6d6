import { InputError, type Operations, type OperatorReports, type UrlStory } from '../../../common/index.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';
import { toldOutcome } from '../../operating/actions.js';
import { statusModel } from '../../presentation/statusModel.js';
import type { Views } from '../../presentation/Views.js';

export class StatusPageServlet implements Servlet {
  readonly path = '/status.html';
  readonly audience = 'operator';

  constructor(
    private readonly reports: OperatorReports,
    private readonly operations: Operations,
    private readonly views: Views,
  ) {}

  async serve(exchange: Exchange): Promise<void> {
    const [status, overview] = await Promise.all([this.reports.status(), this.operations.overview()]);
    const url = exchange.parameters.text('url')?.trim();
    let answer: UrlStory | undefined;
    let problem: string | undefined;
    try {
      if (url) answer = await this.reports.why(exchange.links.stored(url, status.isManual));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      exchange.http.status = 400;
      problem = error.message;
    }
    this.views.send(exchange, 'status', {
      status: statusModel(status),
      overview,
      done: toldOutcome(exchange.parameters),
      url,
      answer,
      problem,
    });
  }
}
